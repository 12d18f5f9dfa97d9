/* What a run's results remember of its baselines, flakes and skips. */
#ifndef QC_REPORTS_RESULTS_APPLIED_LISTS_H
#define QC_REPORTS_RESULTS_APPLIED_LISTS_H

#include "util/strings.h"

typedef struct qc_list_line {
    char *file;
    unsigned number;
    char *text;
} qc_list_line;

/* The lines of one file stand together. */
typedef struct qc_list_lines {
    qc_list_line *items;
    size_t count;
    size_t total; /* with those that were too many to keep */
} qc_list_lines;

/* Copies the strings. */
void qc_list_lines_add(qc_list_lines *lines, const char *file, unsigned number, const char *text);

/* Start from zeros. It owns all that it points to. */
typedef struct qc_applied_lists {
    qc_strings baselines, flakes, skips; /* the files that were read */
    qc_strings absent_baselines;         /* what a baseline folder did not have for this device */
    qc_list_lines unmatched;             /* the lines that matched no selected case */
    qc_list_lines inert; /* baseline rows that name a failure and excuse none, such as a Flake */
    qc_list_lines flakes_matching_all; /* lines of flakes that matched every selected case */
    bool all_are_flakes;               /* the lines of flakes together did */
} qc_applied_lists;

/* Takes in what another shard of the run says. A shard with no cases says nothing on what matches
 * all of them, so the flags tell which of the two have any. */
void qc_applied_lists_merge(qc_applied_lists *lists, bool has_cases, const qc_applied_lists *other,
                            bool other_has_cases);

/* Frees the struct too. It may be NULL. */
void qc_applied_lists_free(qc_applied_lists *lists);

#endif
