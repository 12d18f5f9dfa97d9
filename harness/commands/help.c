#include "harness/commands/commands.h"

static int help(const qc_options *options) {
    qc_error error;
    const qc_command_row *one[] = {NULL, NULL};
    if (options->arguments.count) {
        one[0] = qc_command_find(options->arguments.items[0], &error);
        if (!one[0]) {
            return qc_refuse(&error);
        }
    }
    if (options->json) {
        qc_help_json(one[0] ? one : qc_commands, stdout);
    } else if (one[0]) {
        qc_help_command(one[0], stdout);
    } else {
        qc_help_overview(qc_commands, stdout);
    }
    return QC_EXIT_OK;
}

const qc_command_row qc_command_help = {
    .name = "help",
    .usage = "[COMMAND] [--json]",
    .summary = "describe the commands, or one of them",
    .details = "Lists the commands, or prints one command's options.",
    .groups = QC_GROUP_JSON,
    .most_arguments = 1,
    .main = help,
};
