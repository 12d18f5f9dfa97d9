#include "harness/commands/commands.h"
#include "harness/session/suite_run.h"

static int run(const qc_options *options) {
    return qc_suite_run(options, &(qc_run_kind){.command = "run", .action = QC_ACTION_RUN});
}

const qc_command_row qc_command_run = {
    .name = "run",
    .usage = "[NAME | GLOB]... [OPTIONS]",
    .summary = "run cases on each device, and write the reports",
    .details = "Runs the cases that `qconform list` would print on every device, and writes "
               "index.html, summary.md and a folder of results for each device. Exits 0 if every "
               "result is as expected, 1 if not, and 2 if nothing could run.",
    .groups = QC_GROUP_SELECTION | QC_GROUP_PROGRAM | QC_GROUP_RESUME | QC_GROUPS_DEVICES |
              QC_GROUP_CASE | QC_GROUP_JOBS | QC_GROUP_RUN | QC_GROUP_RECORD | QC_GROUP_AGAINST |
              QC_GROUP_OUT,
    .most_arguments = SIZE_MAX,
    .default_out = "qconform-out",
    .main = run,
};
