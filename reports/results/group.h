/* Failures that seem to share a cause, with the evidence for it. reports/triage/ finds them. */
#ifndef QC_REPORTS_RESULTS_GROUP_H
#define QC_REPORTS_RESULTS_GROUP_H

#include "reports/results/record.h"
#include "util/strings.h"

/* "form is accsat" */
typedef struct qc_group_condition {
    char *key;
    qc_strings values; /* "" stands for a facet that is absent */
    bool negated;
    char *text;
} qc_group_condition;

typedef struct qc_group_pattern {
    qc_pattern_id id;
    size_t cases;
    size_t leads; /* the cases in which it is the most telling */
} qc_group_pattern;

/* It owns all that it points to. A string is NULL where it does not apply. */
typedef struct qc_group {
    char *title;
    bool checked;    /* experiments bore the title out; otherwise it rests on correlation */
    bool studied;    /* `explain` formed it, whether or not it could check it */
    bool unsteady;   /* its cases fail only some of the time */
    size_t cases;    /* its failures */
    size_t passes;   /* the cases that meet its conditions and passed */
    size_t expected; /* the failures that a baseline or a list of flakes excuses */
    size_t statuses[QC_STATUS_COUNT]; /* raw */
    /* What tells it from the passes, the most telling first. All hold for each of its cases. */
    qc_group_condition *conditions;
    size_t condition_count;
    /* Other facets that all its cases have, and that some passes lack. */
    qc_facet *shared;
    size_t shared_count;
    qc_group_pattern patterns[QC_PATTERN_COUNT]; /* the commonest first */
    size_t pattern_count;
    qc_strings evidence; /* sentences */
    char *example;       /* the name of a small case */
    char *smallest;      /* the smallest case that `explain` saw fail; it need not be in the run */
    char *message;       /* of the example's crash, hang or reported error */
    qc_strings rerun;    /* arguments with which `qconform run` shows an unsteady fault again */
    char *phase;         /* of its crashes, if that is always one */
    char *stage_op;      /* of the first wrong stage, if that is always one */
    /* Of a group of probes: the constructs that fail while their plain twins pass. */
    qc_strings constructs;
    char *construct;          /* the likely cause */
    char *possible_construct; /* one whose probes fail, but that does not fit this group */
} qc_group;

void qc_group_condition_free(qc_group_condition *condition);
void qc_group_free(qc_group *group);

/* "errors in the width tail" */
const char *qc_group_pattern_text(qc_pattern_id id);

/* The cosine of two tallies of patterns: 1 if they are alike, and 0 if they share none. */
double qc_pattern_likeness(const double first[QC_PATTERN_COUNT],
                           const double second[QC_PATTERN_COUNT]);

#endif
