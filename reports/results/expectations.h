/* Baselines, flakes and skips in Mesa's formats, for one device. */
#ifndef QC_REPORTS_RESULTS_EXPECTATIONS_H
#define QC_REPORTS_RESULTS_EXPECTATIONS_H

#include "reports/results/status.h"
#include "util/error.h"
#include "util/json.h"
#include "util/text.h"

#define QC_MAX_PATTERNS 10000

typedef struct qc_expectations qc_expectations;

/* Each list ends with NULL, or is NULL. */
typedef struct qc_expectation_files {
    const char *const *baselines; /* files, or folders in which <slug>.csv is read if it is there */
    const char *const *flakes;
    const char *const *skips;
} qc_expectation_files;

/* Reads each file once, for all the devices, so that pipes work. `loaded` gets one for each slug.
 * With no slug it only checks the files. */
bool qc_expectations_load(const qc_expectation_files *files, const char *const *slugs, size_t count,
                          qc_expectations **loaded, qc_error *error);
void qc_expectations_free(qc_expectations *expectations);

/* Call it for every selected case before any runs, on --resume too: it notes the lines that match,
 * and refuses a runaway regex. `*skip` is NULL, or the reason for a Skip of the kind "listed",
 * which lives as long as the expectations. */
bool qc_expectations_select(qc_expectations *expectations, const char *name, const char **skip,
                            qc_error *error);

/* The status that a raw one becomes. For --max-fails and progress; qc_results_add does it too. */
qc_status qc_expectations_apply(const qc_expectations *expectations, const char *name,
                                qc_status raw);

/* The status that the baseline holds for a case, or QC_STATUS_COUNT. */
qc_status qc_expectations_baseline(const qc_expectations *expectations, const char *name);

/* A new object: the files applied, and the lines that matched no case. */
json_t *qc_expectations_describe(const qc_expectations *expectations);

#endif
