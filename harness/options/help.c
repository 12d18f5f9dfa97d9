#include "harness/options/table.h"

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

static char *describe(const qc_command_row *command, const qc_option_row *row) {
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
            char *help = describe(command, row);
            (void)fprintf(file, "%*s", HELP_COLUMN - column, "");
            print_wrapped(file, help, HELP_COLUMN);
            free(help);
        }
    }
}

static json_t *options_json(const qc_command_row *command) {
    json_t *options = json_array();
    for (const qc_option_row *row = qc_option_rows; row < qc_option_rows + qc_option_row_count;
         row++) {
        if (qc_command_takes(command, row)) {
            char *help = describe(command, row);
            json_array_append_new(options, json_pack("{s:s, s:s?, s:b, s:s}", "name", row->name,
                                                     "value", row->value, "repeatable",
                                                     row->kind == QC_VALUE_LIST, "help", help));
            free(help);
        }
    }
    return options;
}

json_t *qc_help_json(const qc_command_row *const *commands) {
    json_t *list = json_array();
    for (; *commands; commands++) {
        const qc_command_row *command = *commands;
        json_array_append_new(list,
                              json_pack("{s:s, s:s, s:s, s:s, s:o}", "name", command->name, "usage",
                                        command->usage, "summary", command->summary, "details",
                                        command->details, "options", options_json(command)));
    }
    return list;
}
