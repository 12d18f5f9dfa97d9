#include "harness/session/session.h"

#include "gpu/builtin/builtin.h"
#include "harness/judge/trial.h"
#include "harness/worker/catalogue.h"
#include "harness/worker/service.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>

#define DEFAULT_TIMEOUT 60.0
/* Of a case's estimated cost: slow drivers and busy machines take several times as long. */
#define DEFAULT_TIMEOUT_FACTOR 100.0
/* A short --timeout is meant for cases, and must leave a device the time to open. */
#define LEAST_OPENING_TIMEOUT 5.0
#define MOST_DEFAULT_JOBS 16

static qc_runner *new_runner(const qc_session *session, json_t *opening, const char *manifest,
                             uint32_t jobs) {
    const qc_options *options = session->options;
    json_object_set_new(opening, "library", qc_bytes_encode(options->backend));
    return qc_runner_new(&(qc_runner_settings){
        .opening = opening,
        .opening_timeout =
            options->timeout > 0 ? fmax(options->timeout, LEAST_OPENING_TIMEOUT) : DEFAULT_TIMEOUT,
        .manifest = manifest,
        .jobs = jobs,
        .local = options->no_fork ? &qc_worker_service : NULL,
        .trace = session->trace,
    });
}

json_t *qc_session_ask(const qc_session *session, const char *task, const char *manifest) {
    qc_runner *runner = new_runner(session, json_pack("{s:s}", "task", task), manifest, 1);
    json_t *record = qc_runner_open(runner);
    qc_runner_free(runner);
    return record;
}

bool qc_session_begin(qc_session *session, const qc_options *options, qc_error *error) {
    session->options = options;
    if (!options->backend) {
        const qc_backend *builtin = qc_builtin_backend();
        session->backend_name = builtin->name;
        session->backend_version = builtin->version;
        session->catalogue = builtin->catalogue;
        return true;
    }
    session->description = qc_session_ask(session, "describe", NULL);
    const json_t *backend = json_object_get(session->description, "backend");
    if (!backend) {
        qc_record_explain(session->description, "", error);
        return qc_error_set(error, "cannot load the backend %s: %s", options->backend, error->text);
    }
    session->backend_name = qc_member(backend, "name");
    session->backend_version = qc_member(backend, "version");
    session->own_catalogue = qc_catalogue_from_json(json_object_get(backend, "catalogue"));
    session->catalogue = session->own_catalogue;
    return true;
}

uint32_t qc_session_jobs(const qc_session *session) {
    cpu_set_t cores;
    if (session->options->jobs) {
        return (uint32_t)session->options->jobs;
    }
    if (session->options->in_order) {
        return 1;
    }
    int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : INT32_MAX;
    return count < MOST_DEFAULT_JOBS ? (uint32_t)count : MOST_DEFAULT_JOBS;
}

static void add_options(json_t *list, const char *const *options) {
    for (; options && *options; options++) {
        json_array_append_new(list, qc_bytes_encode(*options));
    }
}

static void add_keyed_option(json_t *list, const char *key, const char *value) {
    if (value) {
        char *option = qc_format("%s=%s", key, value);
        json_array_append_new(list, qc_bytes_encode(option));
        free(option);
    }
}

qc_runner *qc_session_runner(const qc_session *session, const qc_target *target, uint32_t jobs,
                             const char *const *extra_options) {
    const qc_options *options = session->options;
    json_t *list = json_array();
    add_options(list, options->backend_options.items);
    add_options(list, extra_options);
    add_keyed_option(list, "fault", options->fault);
    add_keyed_option(list, "shader-dir", options->shader_dir);
    json_t *opening =
        json_pack("{s:s, s:I, s:o, s:b}", "task", "open", "index", (json_int_t)target->index,
                  "options", list, "validate", options->validate);
    return new_runner(session, opening, target->manifest, jobs);
}

qc_batch qc_session_batch(const qc_session *session, const char *task) {
    const qc_options *options = session->options;
    uint64_t repeat = options->repeat ? options->repeat : 1;
    return (qc_batch){
        .task = json_pack("{s:s, s:I, s:I, s:b}", "task", task, "seed", (json_int_t)options->seed,
                          "repeat", (json_int_t)repeat, "local", options->no_fork),
        .in_order = options->in_order,
        .timeout = options->timeout > 0 ? options->timeout : DEFAULT_TIMEOUT,
        .timeout_factor = options->timeout > 0 ? 0 : DEFAULT_TIMEOUT_FACTOR * (double)repeat,
    };
}

void qc_session_own_up(json_t *record) {
    const char *phase = qc_member(record, "phase");
    if (qc_json_fatal(record) && phase && qc_trial_phase_is_preparatory(phase)) {
        qc_member_set(record, "reason",
                      "qconform could not make the case, which never reached the driver: %s",
                      qc_member(record, "reason"));
        qc_member_set(record, "status", "%s", qc_status_name(QC_STATUS_MISSING));
    }
}

static bool keep_record(void *user, size_t request, json_t *record) {
    (void)request;
    *(json_t **)user = json_incref(record);
    return true;
}

json_t *qc_session_try(const qc_session *session, qc_runner *runner, qc_batch batch,
                       const qc_request *request, qc_error *error) {
    json_t *record = NULL;
    batch.requests = request;
    batch.count = 1;
    batch.user = &record;
    batch.finished = keep_record;
    if (qc_runner_run(runner, &batch, error) == QC_ENDING_GAVE_UP) {
        record = qc_record_new(QC_STATUS_MISSING, error->text);
    }
    if (record) {
        qc_session_own_up(record);
        qc_session_complete(session, request->name, record);
    }
    return record;
}

static void add_facet(void *facets, const char *key, const char *value) {
    json_object_set_new_nocheck(facets, key, qc_text_json(value));
}

void qc_session_complete(const qc_session *session, const char *name, json_t *record) {
    qc_spec spec;
    qc_error error;
    json_object_set_new(record, "name", json_string(name));
    if (!qc_spec_parse(session->catalogue, name, &spec, &error)) {
        return;
    }
    json_t *facets = json_object();
    qc_spec_facets(&spec, add_facet, facets);
    json_object_set_new(record, "facets", facets);
    if (qc_status_failed(qc_record_status(record)) || json_object_get(record, "timing")) {
        char description[QC_DESCRIPTION_CAPACITY];
        qc_spec_describe(&spec, description);
        qc_member_set(record, "description", "%s", description);
    }
}
