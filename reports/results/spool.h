/* A temporary file for the details of cases, which would not fit in memory on a broken driver. */
#ifndef QC_REPORTS_RESULTS_SPOOL_H
#define QC_REPORTS_RESULTS_SPOOL_H

#include "util/error.h"
#include "util/json.h"
#include "util/text.h"

#include <stdint.h>

typedef struct qc_spool qc_spool;

typedef struct qc_extent {
    int64_t start;
    uint32_t size;
} qc_extent;

qc_spool *qc_spool_new(void);

/* Each share needs its own release. */
qc_spool *qc_spool_share(qc_spool *spool);
void qc_spool_release(qc_spool *spool);

bool qc_spool_put(qc_spool *spool, const char *text, qc_extent *extent, qc_error *error);

/* After the last put, and before any get. */
bool qc_spool_flush(qc_spool *spool, qc_error *error);

/* A new string, or NULL with errno set. */
char *qc_spool_get(const qc_spool *spool, qc_extent extent);

#endif
