/* A temporary file for the details of cases, which would not fit in memory on a broken driver.
 * A case's details are the text of a JSON object: those members of its record that have no place
 * in a table's row. They pass from one results.json to the next unchanged, known to us or not. */
#ifndef QC_REPORTS_RESULTS_DETAILS_H
#define QC_REPORTS_RESULTS_DETAILS_H

#include "reports/results/record.h"
#include "util/error.h"

typedef struct qc_details_file qc_details_file;

/* Where one case's details are. Zeros stand for none. */
typedef struct qc_extent {
    int64_t start;
    uint32_t size;
} qc_extent;

qc_details_file *qc_details_new(void);

/* Each share needs its own release. */
qc_details_file *qc_details_share(qc_details_file *details);
void qc_details_release(qc_details_file *details);

/* Adds text to an extent that is empty or was the last to grow. */
bool qc_details_append(qc_details_file *details, qc_extent *extent, const char *text, size_t size,
                       qc_error *error);

bool qc_details_put(qc_details_file *details, qc_extent *extent, const qc_record *record,
                    qc_error *error);

/* After the last write, and before any read. */
bool qc_details_flush(qc_details_file *details, qc_error *error);

/* A new string, or NULL with errno set. */
char *qc_details_text(const qc_details_file *details, qc_extent extent);

/* A new record that has only the details; an empty one if they cannot be read. */
qc_record qc_details_get(const qc_details_file *details, qc_extent extent);

#endif
