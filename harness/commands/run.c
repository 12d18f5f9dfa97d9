#include "harness/commands/commands.h"
#include "harness/explain/explain.h"
#include "harness/os/signals.h"
#include "harness/session/suite_run.h"
#include "util/text.h"

/* The run's results stand whether or not this goes well. */
static void explain(const qc_session *session, qc_report *report) {
    const double end = qc_explain_end(session->options);
    for (size_t i = 0; i < report->count && !qc_interruption(); i++) {
        qc_results *results = report->devices[i];
        qc_error error;
        if (qc_results_have_failures(results) &&
            !qc_explain(session, &session->targets[i], qc_explain_deadline(report, i, end), results,
                        &error)) {
            qc_note("%s is not explained: %s", results->header.slug, error.text);
        }
    }
}

static int run(const qc_options *options) {
    if (options->seconds > 0 && !options->explain) {
        qc_note("--seconds is the time for the experiments of --explain, which is not given");
        return QC_EXIT_COULD_NOT_RUN;
    }
    return qc_suite_run(options, &(qc_run_kind){.command = "run",
                                                .action = QC_ACTION_RUN,
                                                .complete = options->explain ? explain : NULL});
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
              QC_GROUP_THEN_EXPLAIN | QC_GROUP_EXPLAIN | QC_GROUP_OUT,
    .most_arguments = SIZE_MAX,
    .default_out = "qconform-out",
    .main = run,
};
