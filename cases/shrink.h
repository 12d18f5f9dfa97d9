/* The steps from a case toward a simpler one. */
#ifndef QC_CASES_SHRINK_H
#define QC_CASES_SHRINK_H

#include "cases/op.h"

/* Valid, supported cases that are simpler than this one, the largest step first. Taking any of
 * them again and again comes to an end. */
void qc_spec_shrink(const qc_spec *spec, qc_spec_sink *sink, void *user);

/* For the ops' descriptors: passes the candidate on if it is runnable. */
void qc_shrinker_offer(qc_shrinker shrinker, qc_spec candidate);

/* The sizes that shrinking tries, from 1 up to one less than `size`. Gives 0 for a step that would
 * repeat another, or leave the size as it is. */
#define QC_SHRINK_STEPS 6
int32_t qc_shrunk_size(int32_t size, int32_t step);

#endif
