/* Baselines, flakes and skips in Mesa's formats, for one device. */
#ifndef QC_REPORTS_LISTS_LISTS_H
#define QC_REPORTS_LISTS_LISTS_H

#include "reports/results/results.h"

typedef struct qc_lists qc_lists;

/* Each list ends with NULL, or is NULL. */
typedef struct qc_list_files {
    /* Files, or folders in which a device reads SLUG-VERSION.csv, or failing that SLUG.csv. */
    const char *const *baselines;
    const char *const *flakes;
    const char *const *skips;
    bool compile_only; /* a Pass then does not contradict a baseline's wrong result */
} qc_list_files;

/* Reads each file once, for all the devices, so that pipes work. `slugs` are the devices' slugs in
 * this run, and `loaded` gets one for each. With no device it only checks the files. */
bool qc_lists_load(const qc_list_files *files, const qc_identity *const *devices,
                   const char *const *slugs, size_t count, qc_lists **loaded, qc_error *error);
void qc_lists_free(qc_lists *lists);

/* Call it for every selected case before any runs, on --resume too: it notes the lines that match,
 * and refuses a runaway regex. `*skip` is NULL, or the reason for a Skip of the kind "listed",
 * which lives as long as the lists. */
bool qc_lists_select(qc_lists *lists, const char *name, const char **skip, qc_error *error);

/* The status that a raw one becomes. The lists may be NULL. */
qc_status qc_lists_status(const qc_lists *lists, const char *name, qc_status raw);

/* Gives each case that status, and records in the results which files were applied. Call it once,
 * after the last qc_results_add. */
void qc_lists_apply(const qc_lists *lists, qc_results *results);

#endif
