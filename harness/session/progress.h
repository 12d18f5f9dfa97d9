/* How far a device is, on standard error: one changing line on a terminal, and a line now and then
 * in a log. */
#ifndef QC_HARNESS_SESSION_PROGRESS_H
#define QC_HARNESS_SESSION_PROGRESS_H

#include "harness/runner/request.h"
#include "reports/results/record.h"

typedef struct qc_progress {
    const char *label;
    bool terminal;
    size_t total, done, unexpected;
    double *costs; /* of each request, with its share of the pipeline */
    double total_cost, done_cost;
    double started, shown;
} qc_progress;

void qc_progress_begin(qc_progress *progress, const char *label, const qc_request *requests,
                       size_t count, double repeats);

/* `status` has had the expectations applied. The first few unexpected results are printed. */
void qc_progress_step(qc_progress *progress, size_t request, const qc_record *record,
                      qc_status status);

/* For work with no fixed list of cases, whose owner words the line whenever one is due. */
void qc_progress_begin_open(qc_progress *progress, const char *label);
bool qc_progress_is_due(const qc_progress *progress);
void qc_progress_show(qc_progress *progress, const char *line);

/* Makes room for other output. */
void qc_progress_clear(qc_progress *progress);

void qc_progress_end(qc_progress *progress);

#endif
