#include "harness/explain/explain.h"
#include "harness/commands/commands.h"
#include "harness/explain/saved_device.h"
#include "harness/os/signals.h"
#include "harness/output/publish.h"
#include "reports/results/verdict.h"
#include "util/files.h"
#include "util/text.h"

#include <string.h>

static bool is_report_folder(const char *folder, qc_error *error) {
    if (qc_file_exists(folder, "results.json")) {
        return qc_error_set(error, "%s is one device's folder; give the folder above it", folder);
    }
    return qc_file_exists(folder, ".") || qc_error_set(error, "there is no folder %s", folder);
}

static bool load(const qc_output *output, qc_report *report, qc_error *error) {
    bool good = qc_report_load(report, qc_output_folder(output), error);
    for (size_t i = 0; good && i < report->count; i++) {
        qc_results *results = report->devices[i];
        qc_results_judge(results);
        for (size_t j = 0; j < i; j++) {
            if (strcmp(report->devices[j]->header.slug, results->header.slug) == 0) {
                return qc_error_set(
                    error, "%s holds several runs; merge them with `qconform report` first",
                    qc_output_folder(output));
            }
        }
        good = qc_publish_check(output, results->header.slug, false, error);
    }
    return good;
}

static bool explain_device(const qc_options *options, qc_results *results, double deadline) {
    qc_saved_device saved;
    qc_error error;
    const bool good = qc_saved_device_find(&saved, &results->header, options, &error) &&
                      qc_explain(&saved.session, saved.target, deadline, results, &error);
    if (!good) {
        qc_note("%s is not explained: %s", results->header.slug, error.text);
    }
    qc_saved_device_close(&saved);
    return good;
}

static int explain_report(const qc_options *options, qc_output *output, qc_report *report) {
    const double end = qc_explain_end(options);
    size_t failing = 0;
    size_t explained = 0;
    for (size_t i = 0; i < report->count && !qc_interruption(); i++) {
        if (qc_results_have_failures(report->devices[i])) {
            failing++;
            explained +=
                explain_device(options, report->devices[i], qc_explain_deadline(report, i, end));
        }
    }
    if (failing == 0) {
        qc_note("no case failed, so there is nothing to explain");
        return QC_EXIT_OK;
    }
    if (explained == 0) {
        return QC_EXIT_COULD_NOT_RUN;
    }
    qc_error error;
    qc_output_spare_reference(output);
    return qc_publish(output, report, (qc_publication){0}, &error) ? QC_EXIT_OK : qc_refuse(&error);
}

static int explain(const qc_options *options) {
    const char *folder = options->arguments.items[0];
    qc_report report = {0};
    qc_error error;
    qc_interrupt_catch();
    qc_output *output =
        is_report_folder(folder, &error) ? qc_output_open(folder, QC_OUTPUT_REPORT, &error) : NULL;
    const int code = output && load(output, &report, &error)
                         ? explain_report(options, output, &report)
                         : qc_refuse(&error);
    qc_report_free(&report);
    qc_output_close(output);
    return code;
}

const qc_command_row qc_command_explain = {
    .name = "explain",
    .usage = "DIR [OPTIONS]",
    .summary = "find the causes of a saved run's failures by experiment",
    .details = "Runs new cases to learn which conditions each failure needs, checks those rules on "
               "further cases, and rewrites the folder's groups and reports. No status or verdict "
               "changes. It loads the driver and the backend that the run recorded, unless options "
               "name them. Exits 0 once that is done, and 2 if no device of the run is here.",
    .groups = QC_GROUPS_DEVICES | QC_GROUP_EXPLAIN,
    .least_arguments = 1,
    .most_arguments = 1,
    .main = explain,
};
