/* One stage's output against its accepted range. */
#ifndef QC_HARNESS_JUDGE_COMPARE_H
#define QC_HARNESS_JUDGE_COMPARE_H

#include "ref/op.h"
#include "reports/results/mismatch.h"

typedef struct qc_comparison {
    const qc_stage *stage;
    void *const *values; /* of the stage's inputs */
    qc_range range;
    const void *actual;
} qc_comparison;

/* One element of the output. */
typedef struct qc_element {
    size_t index;
    uint32_t n, c, h, w;
    double lowest, highest; /* of its accepted intervals, the one nearest to `actual` */
    double actual;
} qc_element;

size_t qc_count_wrong(const qc_comparison *comparison);

qc_answers qc_answers_at(const qc_comparison *comparison, size_t index);
qc_element qc_element_at(const qc_comparison *comparison, size_t index);
bool qc_is_wrong(const qc_comparison *comparison, size_t index);

/* How far outside its range an element lies; infinite for a NaN. */
double qc_element_error(const qc_element *element);

/* Fills in the count and the summary of the wrong values. */
void qc_mismatch_summarize(const qc_comparison *comparison, qc_mismatch *mismatch);

/* Appends what the wrong elements have in common, the most specific first. False where there was no
 * memory to look for one of those things. */
bool qc_patterns_find(const qc_comparison *comparison, qc_mismatch *mismatch);

#endif
