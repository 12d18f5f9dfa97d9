#include "harness/commands/commands.h"
#include "harness/session/suite_run.h"

static int compile(const qc_options *given) {
    qc_options options = *given;
    options.compile_only = true;
    return qc_suite_run(&options,
                        &(qc_run_kind){.command = "compile", .action = QC_ACTION_COMPILE});
}

const qc_command_row qc_command_compile = {
    .name = "compile",
    .usage = "[NAME | GLOB]... [OPTIONS]",
    .summary = "build the cases' pipelines, and execute nothing",
    .details =
        "Plans the cases that `qconform list` would print for every device, and builds each "
        "distinct pipeline once. Records the driver's statistics, and whether dot and matrix "
        "products became instructions of their own. It needs no hardware, and gives no "
        "conformance verdict. Exits 0 if every result is as expected, 1 if not, and 2 if "
        "nothing could be built.",
    .groups = QC_GROUP_SELECTION | QC_GROUP_PROGRAM | QC_GROUP_RESUME | QC_GROUPS_DEVICES |
              QC_GROUP_CASE | QC_GROUP_JOBS | QC_GROUP_RUN | QC_GROUP_RECORD | QC_GROUP_AGAINST |
              QC_GROUP_GROWTH | QC_GROUP_MACHINE_CODE | QC_GROUP_OUT,
    .most_arguments = SIZE_MAX,
    .default_out = "qconform-compile",
    .main = compile,
};
