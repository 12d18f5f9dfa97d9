/* The search for the smallest case that fails as a given one does. */
#ifndef QC_HARNESS_SESSION_SHRINKER_H
#define QC_HARNESS_SESSION_SHRINKER_H

#include "harness/session/session.h"

typedef struct qc_shrinking {
    /* The smallest case that fails in a new worker; or the given one, where that does not fail. The
     * request's name is the record's. */
    qc_request request;
    qc_record record;
    size_t steps, runs;
    bool unsteady; /* it failed in only some runs, so each candidate was tried many times */
} qc_shrinking;

/* Tells of each step on standard error. Free the record afterwards. */
bool qc_shrink(const qc_session *session, const qc_target *target, const qc_request *request,
               qc_shrinking *shrinking, qc_error *error);

#endif
