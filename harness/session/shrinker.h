/* The search for the smallest case that fails as a given one does. */
#ifndef QC_HARNESS_SESSION_SHRINKER_H
#define QC_HARNESS_SESSION_SHRINKER_H

#include "harness/session/session.h"

typedef struct qc_shrink_settings {
    qc_pool *pool;
    double deadline;  /* on qc_now's clock, or 0 for none */
    bool tells_steps; /* on standard error */
    /* Optional: runs a candidate on the pool, in place of qc_session_try. */
    void *user;
    bool (*try_case)(void *user, const qc_batch *batch, const qc_request *request,
                     qc_record *record, qc_error *error);
    /* Optional: whether the smallest case tells nothing new, and need not fail in a new worker. */
    bool (*is_familiar)(void *user, const qc_request *request, qc_status status);
} qc_shrink_settings;

typedef struct qc_shrinking {
    /* The smallest case that fails in a new worker; or the given one, where that does not fail. The
     * request's name is the record's. */
    qc_request request;
    qc_record record;
    size_t steps, runs;
    bool unsteady;  /* it failed in only some runs, so each candidate was tried many times */
    bool cut_short; /* by the deadline */
} qc_shrinking;

/* Free the result whatever the outcome. */
bool qc_shrink(const qc_session *session, const qc_shrink_settings *settings,
               const qc_request *request, qc_shrinking *shrinking, qc_error *error);

/* For a case that did not fail again: a copy of its earlier failure becomes the record. */
void qc_shrinking_keep_failure(qc_shrinking *shrinking, const qc_record *failure);

void qc_shrinking_free(qc_shrinking *shrinking);

#endif
