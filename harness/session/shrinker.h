/* The search for the smallest case that fails as a given one does. */
#ifndef QC_HARNESS_SESSION_SHRINKER_H
#define QC_HARNESS_SESSION_SHRINKER_H

#include "harness/session/session.h"

typedef struct qc_shrinking {
    /* New. Of the smallest case that fails in a new worker; or of the given one, where that does
     * not fail. */
    json_t *record;
    size_t steps, runs;
    bool unsteady; /* it failed in only some runs, so each candidate was tried many times */
} qc_shrinking;

/* Tells of each step on standard error. */
bool qc_shrink(const qc_session *session, const qc_target *target, const qc_request *request,
               qc_shrinking *shrinking, qc_error *error);

#endif
