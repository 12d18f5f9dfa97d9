/* What the options come to: a backend's catalogue, the chosen devices, and runners for them. */
#ifndef QC_HARNESS_SESSION_SESSION_H
#define QC_HARNESS_SESSION_SESSION_H

#include "cases/cases.h"
#include "harness/options/options.h"
#include "harness/runner/runner.h"
#include "reports/results/slug.h"

/* A device, or in its place a driver that died while its devices were listed. */
typedef struct qc_target {
    char *manifest;   /* NULL where the environment decides */
    uint32_t index;   /* among its driver's devices */
    size_t number;    /* among those of all drivers: what --device takes */
    json_t *identity; /* as qc_header's `device` */
    json_t *death;    /* the record of it, or NULL */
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
    qc_trace *trace;     /* for the runners; whoever sets it closes it */

    json_t *description; /* a plug-in's, and the catalogue made from it */
    qc_catalogue *own_catalogue;
} qc_session;

/* Gets the catalogue. Loads no driver. */
bool qc_session_begin(qc_session *session, const qc_options *options, qc_error *error);

/* Lists each driver in a worker of its own, and applies --device. Refuses to find nothing. */
bool qc_session_find_devices(qc_session *session, qc_error *error);

void qc_session_end(qc_session *session);

/* A worker's new answer to "describe" or "list". */
json_t *qc_session_ask(const qc_session *session, const char *task, const char *manifest);

/* --jobs, or its default. */
uint32_t qc_session_jobs(const qc_session *session);

/* `extra_options` are backend options beyond the user's; the list ends with NULL, or is NULL. */
qc_runner *qc_session_runner(const qc_session *session, const qc_target *target, uint32_t jobs,
                             const char *const *extra_options);

/* A batch with the timeouts and a new `task` (harness/worker/service.h) that the options ask for.
 * The caller adds the requests and the callbacks, and frees the task. */
qc_batch qc_session_batch(const qc_session *session, const char *task);

/* Runs one case, and gives its new record, completed; or NULL where it could not run. */
json_t *qc_session_try(const qc_session *session, qc_runner *runner, qc_batch batch,
                       const qc_request *request, qc_error *error);

/* Makes a Crash or a Timeout Missing if it came before the backend was handed the case. */
void qc_session_own_up(json_t *record);

/* Adds what needs no device to a record: the name, the facets, and for a case that failed or was
 * timed, its description. */
void qc_session_complete(const qc_session *session, const char *name, json_t *record);

#endif
