#include "harness/options/table.h"
#include "util/json.h"

#include <stdlib.h>

static json_t *options_json(const qc_command_row *command) {
    json_t *options = json_array();
    for (const qc_option_row *row = qc_option_rows; row < qc_option_rows + qc_option_row_count;
         row++) {
        if (qc_command_takes(command, row)) {
            char *help = qc_option_help(command, row);
            json_array_append_new(options, json_pack("{s:s, s:s?, s:b, s:s}", "name", row->name,
                                                     "value", row->value, "repeatable",
                                                     row->kind == QC_VALUE_LIST, "help", help));
            free(help);
        }
    }
    return options;
}

void qc_help_json(const qc_command_row *const *commands, FILE *file) {
    json_t *list = json_array();
    for (; *commands; commands++) {
        const qc_command_row *command = *commands;
        json_array_append_new(list,
                              json_pack("{s:s, s:s, s:s, s:s, s:o}", "name", command->name, "usage",
                                        command->usage, "summary", command->summary, "details",
                                        command->details, "options", options_json(command)));
    }
    qc_json_write(file, list);
    json_decref(list);
}
