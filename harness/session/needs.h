/* What a failure needs, so that shrinking does not slip to another fault.
 *
 * If a failing case passes once its batch is 1, its fault needs a batch. A smaller case that fails
 * with a batch of 1 then has some other fault. The same goes for every size and option. */
#ifndef QC_HARNESS_SESSION_NEEDS_H
#define QC_HARNESS_SESSION_NEEDS_H

#include "cases/quantities.h"

typedef bool qc_pass_test(void *user, const qc_spec *spec);

typedef struct qc_needs qc_needs;

/* NULL for a case that has no sizes to change, such as a program. Release it with free(). */
qc_needs *qc_needs_new(const qc_spec *failure, qc_pass_test *passes, void *user);

/* Whether a smaller case has all that the failure needs. For each thing that it is the first to
 * lack, this tries the failure without that thing. */
bool qc_needs_are_met(qc_needs *needs, const qc_spec *smaller);

#endif
