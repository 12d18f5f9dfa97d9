/* What the wrong elements of many failures have in common: where they lie, and what they are. */
#ifndef QC_HARNESS_EXPLAIN_WRONG_VALUES_H
#define QC_HARNESS_EXPLAIN_WRONG_VALUES_H

#include "reports/results/mismatch.h"
#include "util/strings.h"

/* Of one failure; zeros where it has no mismatch. */
typedef struct qc_wrong_traits {
    uint32_t patterns; /* bit n stands for qc_pattern_id n */
    qc_pattern_id first_pattern;
    uint64_t wrong;
    /* Masks of places, such as the last column: those that hold all wrong elements and not the
     * whole output, and those that do not hold them all. */
    uint8_t confined, escaped;
    /* Of the recorded elements. Each is NaN where they differ in it. */
    bool has_values;
    double actual, expected, error, direction;
} qc_wrong_traits;

/* Where two faults meet in one case, only the more severe errors show. */
typedef enum qc_severity {
    QC_SEVERITY_OFF_BY_ONE,
    QC_SEVERITY_WRONG,
    QC_SEVERITY_UNWRITTEN
} qc_severity;

/* Of a failure with those patterns. */
qc_severity qc_severity_of(uint32_t patterns);

qc_wrong_traits qc_wrong_traits_of(const qc_mismatch *mismatch);

/* A new string, such as "errors in the last column"; NULL where they share no place or pattern. */
char *qc_wrong_place_words(const qc_wrong_traits *failures, size_t count);

/* Adds clauses such as "the wrong values are -128". */
void qc_wrong_value_words(const qc_wrong_traits *failures, size_t count, qc_strings *clauses);

/* From 0 to 1: how alike the patterns of two sets of failures are. */
double qc_wrong_likeness(const qc_wrong_traits *a, size_t a_count, const qc_wrong_traits *b,
                         size_t b_count);

#endif
