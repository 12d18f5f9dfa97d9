/* The regexes of flakes or skips files: unanchored, one a line. */
#ifndef QC_REPORTS_LISTS_REGEXES_H
#define QC_REPORTS_LISTS_REGEXES_H

#include "reports/results/applied_lists.h"
#include "util/error.h"

#define QC_MAX_REGEXES 10000

typedef struct qc_regexes qc_regexes;

/* `paths` ends with NULL, or is NULL. */
qc_regexes *qc_regexes_load(const char *const *paths, qc_error *error);
void qc_regexes_free(qc_regexes *regexes);

/* Tries every regex, and notes those that match. `*reason` tells of the first, or is NULL. */
bool qc_regexes_try(qc_regexes *regexes, const char *name, const char **reason, qc_error *error);

bool qc_regexes_match(const qc_regexes *regexes, const char *name);

/* Appends each line that qc_regexes_try never saw match. */
void qc_regexes_list_unmatched(const qc_regexes *regexes, qc_list_lines *lines);

/* Appends each line that matched every name that was tried. Gives whether every name matched some
 * line. With no name tried, neither holds. */
bool qc_regexes_list_matching_all(const qc_regexes *regexes, qc_list_lines *lines);

#endif
