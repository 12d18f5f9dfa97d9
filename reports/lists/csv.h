/* Case lists and baselines, as people and spreadsheets save them. */
#ifndef QC_REPORTS_LISTS_CSV_H
#define QC_REPORTS_LISTS_CSV_H

#include "reports/results/status.h"
#include "util/lines.h"

/* As a qc_line_sink. The line's text is the name, and the status QC_STATUS_COUNT where the row has
 * none. deqp-runner's statuses that no case of ours can have come as Pass. */
typedef bool qc_csv_sink(void *user, const qc_line *line, qc_status status, qc_error *error);

/* Rows are `name`, `name,Status` or `name,Status,seconds`. Also takes quoted fields, semicolons or
 * tabs, a header row and trailing comments. */
bool qc_csv_read(const char *path, qc_csv_sink *sink, void *user, qc_error *error);

#endif
