#include "harness/options/table.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

#define WIDTH 100
#define HELP_COLUMN 30

/* The line is already `indent` wide. */
static void print_wrapped(FILE *file, const char *text, int indent) {
    for (int column = indent; *text; text += strspn(text, " ")) {
        int word = (int)strcspn(text, " ");
        if (column > indent && column + 1 + word > WIDTH) {
            column = fprintf(file, "\n%*s", indent, "") - 1;
        }
        column += fprintf(file, "%s%.*s", column > indent ? " " : "", word, text);
        text += word;
    }
    (void)fputc('\n', file);
}

char *qc_option_help(const qc_command_row *command, const qc_option_row *row) {
    if (row->group == QC_GROUP_OUT) {
        return qc_format("%s; the default is %s", row->help, command->default_out);
    }
    return qc_format("%s%s", row->help, row->kind == QC_VALUE_LIST ? " (repeatable)" : "");
}

void qc_help_overview(const qc_command_row *const *commands, FILE *file) {
    (void)fputs("Usage: qconform COMMAND [OPTIONS]\n\n"
                "Runs int8 kernels on Vulkan drivers, and checks every element of every result.\n\n"
                "Commands:\n",
                file);
    for (; *commands; commands++) {
        (void)fprintf(file, "  %-10s%s\n", (*commands)->name, (*commands)->summary);
    }
    (void)fputs("\nStart with `qconform run --suite smoke`. Each command has --help; --version "
                "names the release.\n"
                "Exit code: 0, all as expected; 1, something unexpected; 2, could not run.\n",
                file);
}

void qc_help_command(const qc_command_row *command, FILE *file) {
    (void)fprintf(file, "Usage: qconform %s %s\n\n", command->name, command->usage);
    print_wrapped(file, command->details, 0);
    (void)fputs("\nOptions:\n", file);
    for (const qc_option_row *row = qc_option_rows; row < qc_option_rows + qc_option_row_count;
         row++) {
        if (qc_command_takes(command, row)) {
            int column = fprintf(file, "  --%s %s", row->name, row->value ? row->value : "");
            char *help = qc_option_help(command, row);
            (void)fprintf(file, "%*s", HELP_COLUMN - column, "");
            print_wrapped(file, help, HELP_COLUMN);
            free(help);
        }
    }
}
