#include "harness/commands/commands.h"
#include "reports/render/render.h"

static int diff(const qc_options *options) {
    qc_report before = {0};
    qc_report after = {0};
    qc_error error;
    bool good = qc_report_load(&before, options->arguments.items[0], &error) &&
                qc_report_load(&after, options->arguments.items[1], &error) &&
                qc_report_compare(&after, &before, &error) &&
                qc_report_limit_growth(&after, &options->max_growth, &error);
    int code = good ? qc_render_diff(&after, stdout) : qc_refuse(&error);
    qc_report_free(&before);
    qc_report_free(&after);
    return code;
}

const qc_command_row qc_command_diff = {
    .name = "diff",
    .usage = "OLD NEW [OPTIONS]",
    .summary = "list what changed between two runs",
    .details = "Compares two runs' folders, and lists regressions, fixes, and cases that ran "
               "before and now do not. Devices are paired by their identity, or directly where "
               "each run has one. Exits 1 on a regression or a loss, and between two benches on a "
               "slowdown. Between two runs of `compile` it also lists the statistics that got "
               "better and worse. Exits 2 if no case ran.",
    .groups = QC_GROUP_GROWTH,
    .least_arguments = 2,
    .most_arguments = 2,
    .main = diff,
};
