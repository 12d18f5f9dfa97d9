#include "harness/fuzz/fuzz.h"
#include "harness/commands/commands.h"

const qc_command_row qc_command_fuzz = {
    .name = "fuzz",
    .usage = "[GLOB]... --seconds N [OPTIONS]",
    .summary = "search for faults with cases beyond the suites",
    .details =
        "Draws new cases from --seed until the time is up: generated programs, or with globs such "
        "as 'conv.*' or a plug-in, new shapes and data for those kernels. Reduces each failure, "
        "and writes the usual report and a folder faults/N with a reproducer for each distinct "
        "fault. Exits 1 if it found one that --known does not list.",
    .groups = QC_GROUP_FUZZ | QC_GROUPS_DEVICES | QC_GROUP_CASE | QC_GROUP_JOBS | QC_GROUP_RESUME |
              QC_GROUP_RECORD | QC_GROUP_COMPILE_ONLY | QC_GROUP_OUT,
    .most_arguments = SIZE_MAX,
    .default_out = "qconform-fuzz",
    .main = qc_fuzz,
};
