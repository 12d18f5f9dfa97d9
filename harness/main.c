#include "cases/cases.h"
#include "harness/commands/commands.h"
#include "harness/os/blas_threads.h"
#include "harness/os/context.h"
#include "harness/os/process.h"
#include "harness/os/signals.h"
#include "harness/worker/service.h"
#include "util/text.h"

#include <errno.h>
#include <string.h>

static int run_command(int argc, char **argv) {
    if (argc < 2 || strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
        qc_help_overview(qc_commands, argc < 2 ? stderr : stdout);
        return argc < 2 ? QC_EXIT_COULD_NOT_RUN : QC_EXIT_OK;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("qconform %s (suite standard@%d, backend interface %d)\n", QC_VERSION,
               QC_SUITE_VERSION, QC_INTERFACE_VERSION);
        return QC_EXIT_OK;
    }
    qc_error error;
    qc_options options = {0};
    const qc_command_row *command = qc_command_find(argv[1], &error);
    int code = QC_EXIT_OK;
    if (!command || !qc_options_parse(command, argc, argv, &options, &error)) {
        code = qc_refuse(&error);
    } else if (options.help) {
        qc_help_command(command, stdout);
    } else {
        code = command->main(&options);
    }
    qc_options_free(&options);
    return code;
}

int main(int argc, char **argv) {
    qc_blas_threads_prepare();
    qc_context_prepare();
    if (argc == 3 && strcmp(argv[1], QC_WORKER_COMMAND) == 0) {
        return qc_worker_main(argv[2])
                   ? QC_EXIT_OK
                   : qc_refuse(&(qc_error){"only qconform itself starts workers"});
    }
    qc_processes_prepare(argc);
    qc_signals_prepare();
    int code = run_command(argc, argv);
    qc_context_allow_exit();
    if (fflush(stdout) != 0 || ferror(stdout)) {
        qc_note("cannot write to standard output: %s", strerror(errno));
        return QC_EXIT_COULD_NOT_RUN;
    }
    return code;
}
