/* A report's way into its output folder: for `run`, `bench` and `report`. */
#ifndef QC_HARNESS_OUTPUT_PUBLISH_H
#define QC_HARNESS_OUTPUT_PUBLISH_H

#include "harness/output/output.h"
#include "reports/results/report.h"

/* Before any case runs: refuses a folder in which a report on this device would replace a file that
 * is not ours. */
bool qc_publish_check(const qc_output *output, const char *slug, bool timed, qc_error *error);

/* Loads the run that `--against path` means. */
bool qc_publish_load_reference(qc_output *output, const char *path, qc_report *old,
                               qc_error *error);

typedef struct qc_publication {
    bool failed;      /* the command will not exit with 0 */
    bool ended_early; /* --resume may follow */
} qc_publication;

/* Writes and commits all of the report's files, and then prints its summary. */
bool qc_publish(qc_output *output, qc_report *report, qc_publication how, qc_error *error);

#endif
