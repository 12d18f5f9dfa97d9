/* The conditions from which a rule is built. */
#ifndef QC_HARNESS_EXPLAIN_CANDIDATES_H
#define QC_HARNESS_EXPLAIN_CANDIDATES_H

#include "harness/explain/study.h"

typedef struct qc_candidates {
    qc_condition *items; /* to be freed */
    size_t count;
} qc_candidates;

/* All that hold for each of the anchors. Thresholds lie at the values of `failures`. */
qc_candidates qc_candidates_for(const qc_quantities *quantities, const qc_sample_list *anchors,
                                const qc_sample_list *failures);

#endif
