#include "harness/base/folder.h"
#include "harness/commands/commands.h"
#include "reports/render/render.h"

static int report(const qc_options *options) {
    qc_report merged = {0};
    qc_report old = {0};
    qc_error error;
    bool good = true;
    for (size_t i = 0; good && i < options->arguments.count; i++) {
        good = qc_report_load(&merged, options->arguments.items[i], &error);
    }
    good = good && qc_report_merge(&merged, &error);
    if (good && options->against) {
        good = qc_report_load(&old, options->against, &error) &&
               qc_report_compare(&merged, &old, &error);
    }
    qc_report_free(&old);
    good = good && qc_folder_claim(options->out, &error) && qc_report_clear(options->out, &error) &&
           qc_report_write_all(&merged, options->out, &error);
    if (good) {
        qc_report_print(&merged, options->out, stdout);
    }
    int code = good ? qc_report_gate(&merged) : qc_refuse(&error);
    qc_report_free(&merged);
    return code;
}

const qc_command_row qc_command_report = {
    .name = "report",
    .usage = "DIR... [OPTIONS]",
    .summary = "merge saved runs into one report",
    .details = "Joins the shards of each device, puts devices side by side, and writes the same "
               "files as `qconform run`. Exits with the merged gate, which a missing shard fails. "
               "Refuses runs that do not belong together.",
    .groups = QC_GROUP_AGAINST | QC_GROUP_OUT,
    .least_arguments = 1,
    .most_arguments = SIZE_MAX,
    .default_out = "qconform-out",
    .main = report,
};
