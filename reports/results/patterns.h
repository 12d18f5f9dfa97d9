/* The regexes of flakes or skips files: unanchored, one a line. */
#ifndef QC_REPORTS_RESULTS_PATTERNS_H
#define QC_REPORTS_RESULTS_PATTERNS_H

#include "util/error.h"
#include "util/json.h"
#include "util/text.h"

typedef struct qc_patterns qc_patterns;

/* `paths` ends with NULL, or is NULL. */
qc_patterns *qc_patterns_load(const char *const *paths, qc_error *error);
void qc_patterns_free(qc_patterns *patterns);

/* Tries every pattern, and notes those that match. `*reason` tells of the first, or is NULL. */
bool qc_patterns_try(qc_patterns *patterns, const char *name, const char **reason, qc_error *error);

bool qc_patterns_match(const qc_patterns *patterns, const char *name);

/* Appends {file, line, text} for each pattern that qc_patterns_try never saw match. */
void qc_patterns_list_unmatched(const qc_patterns *patterns, json_t *lines);

json_t *qc_unmatched_line(const char *path, unsigned number, const char *text);

#endif
