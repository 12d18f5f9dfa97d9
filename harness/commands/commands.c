#include "harness/commands/commands.h"

#include <string.h>

const qc_command_row *const qc_commands[] = {
    &qc_command_devices,  &qc_command_list,    &qc_command_run,     &qc_command_explain,
    &qc_command_report,   &qc_command_diff,    &qc_command_dump,    &qc_command_import,
    &qc_command_shrink,   &qc_command_fuzz,    &qc_command_compile, &qc_command_bench,
    &qc_command_selftest, &qc_command_shaders, &qc_command_help,    NULL,
};

const qc_command_row *qc_command_find(const char *name, qc_error *error) {
    for (const qc_command_row *const *command = qc_commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0) {
            return *command;
        }
    }
    qc_error_set(error, "there is no command \"%s\"; see `qconform --help`", name);
    return NULL;
}
