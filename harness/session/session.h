/* What the options come to: a backend's catalogue, the chosen devices, and workers for them. */
#ifndef QC_HARNESS_SESSION_SESSION_H
#define QC_HARNESS_SESSION_SESSION_H

#include "cases/cases.h"
#include "harness/options/options.h"
#include "harness/runner/runner.h"
#include "harness/session/redrawer.h"
#include "reports/results/slug.h"

/* A device, or in its place a driver that died while its devices were listed. */
typedef struct qc_target {
    char *manifest; /* NULL where the environment decides */
    uint32_t index; /* among its driver's devices */
    size_t number;  /* among those of all drivers: what --device takes */
    qc_identity identity;
    qc_record *death; /* NULL for a device */
    bool blameless;   /* the death was a qc_trouble */
    qc_slug slug;
} qc_target;

/* Start from zeros, and end it whatever the outcomes. */
typedef struct qc_session {
    const qc_options *options;
    const char *backend_name, *backend_version;
    const qc_catalogue *catalogue;
    qc_target *targets;
    size_t target_count;
    size_t listed_count; /* before --device chose among them */
    qc_trace *trace;     /* for the pools; whoever sets it closes it */

    qc_reply description;  /* a plug-in's, which the first members point into */
    qc_redrawer *redrawer; /* for a plug-in that has `takes` */
} qc_session;

/* Gets the catalogue. Loads no driver. */
bool qc_session_begin(qc_session *session, const qc_options *options, qc_error *error);

/* After cases were generated from the catalogue. False if the backend failed to answer. */
bool qc_session_end_generating(const qc_session *session, qc_error *error);

void qc_session_end(qc_session *session);

/* A new worker's reply to QC_ACTION_DESCRIBE or QC_ACTION_LIST. */
qc_reply qc_session_ask(const qc_session *session, qc_action action, const char *manifest);

/* --jobs, or its default. */
uint32_t qc_session_jobs(const qc_session *session);

qc_pool *qc_session_pool(const qc_session *session, const qc_target *target, uint32_t jobs);

/* A batch with the task and the timeouts that the options ask for. The caller adds the requests and
 * the callbacks. Under --compile-only, QC_ACTION_RUN becomes QC_ACTION_COMPILE. */
qc_batch qc_session_batch(const qc_session *session, qc_action action);

/* Runs one case, and gives its new record, completed. False where it was refused or interrupted. */
bool qc_session_try(const qc_session *session, qc_pool *pool, qc_batch batch,
                    const qc_request *request, qc_record *record, qc_error *error);

/* Adds what needs no device to a record: the name, the facets and the description. */
void qc_session_complete(const qc_session *session, const qc_request *request, qc_record *record);

void qc_target_explain_death(const qc_target *target, qc_error *text);

/* Frees what it holds. */
void qc_target_free(qc_target *target);

#endif
