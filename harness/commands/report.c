#include "harness/commands/commands.h"
#include "harness/output/publish.h"

static int report(const qc_options *options) {
    qc_report merged = {0};
    qc_report old = {0};
    qc_error error;
    /* First, since an input may be this folder, with the work of a killed command to finish. */
    qc_output *output = qc_output_open(options->out, QC_OUTPUT_REPORT, &error);
    bool good = output != NULL;
    for (size_t i = 0; good && i < options->arguments.count; i++) {
        good = qc_report_load(&merged, options->arguments.items[i], &error);
    }
    good = good && qc_report_merge(&merged, &error);
    if (good && options->against) {
        good = qc_publish_load_reference(output, options->against, &old, &error) &&
               qc_report_compare(&merged, &old, &error) &&
               qc_report_limit_growth(&merged, &options->max_growth, &error);
    }
    qc_report_free(&old);
    good = good &&
           qc_publish(output, &merged,
                      (qc_publication){.failed = qc_report_gate(&merged) != QC_EXIT_OK}, &error);
    int code = good ? qc_report_gate(&merged) : qc_refuse(&error);
    qc_report_free(&merged);
    qc_output_close(output);
    return code;
}

const qc_command_row qc_command_report = {
    .name = "report",
    .usage = "DIR... [OPTIONS]",
    .summary = "merge saved runs into one report",
    .details = "Joins the shards of each device, puts devices side by side, and writes the same "
               "files as `qconform run`. Exits 1 if the merged results fail the gate or a shard is "
               "missing, and 2 if the runs cannot be merged, as when their seeds differ.",
    .groups = QC_GROUP_AGAINST | QC_GROUP_GROWTH | QC_GROUP_OUT,
    .least_arguments = 1,
    .most_arguments = SIZE_MAX,
    .default_out = "qconform-out",
    .main = report,
};
