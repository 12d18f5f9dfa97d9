#include "harness/session/session.h"

#include "cases/text_case.h"
#include "gpu/builtin/builtin.h"
#include "harness/os/resources.h"
#include "harness/worker/service.h"
#include "util/memory.h"

#include <math.h>
#include <stdlib.h>

#define DEFAULT_TIMEOUT 60.0
/* Of a case's estimated cost: slow drivers and busy machines take several times as long. */
#define DEFAULT_TIMEOUT_FACTOR 100.0
/* A short --timeout is meant for cases, and must leave a device the time to open. */
#define LEAST_OPENING_TIMEOUT 5.0
#define MOST_DEFAULT_JOBS 16

static double opening_timeout(const qc_options *options) {
    return options->timeout > 0 ? fmax(options->timeout, LEAST_OPENING_TIMEOUT) : DEFAULT_TIMEOUT;
}

static qc_pool *new_pool(const qc_session *session, qc_task opening, const char *manifest,
                         uint32_t jobs) {
    const qc_options *options = session->options;
    opening.library = options->backend;
    return qc_pool_new(&(qc_pool_settings){
        .opening = opening,
        .opening_timeout = opening_timeout(options),
        .manifest = manifest,
        .jobs = jobs,
        .memory = options->memory,
        .local = options->no_fork ? &qc_local_service : NULL,
        .trace = session->trace,
    });
}

qc_reply qc_session_ask(const qc_session *session, qc_action action, const char *manifest) {
    qc_pool *pool = new_pool(session, (qc_task){.action = action}, manifest, 1);
    qc_reply reply = qc_pool_open(pool);
    qc_pool_free(pool);
    return reply;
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
    session->description = qc_session_ask(session, QC_ACTION_DESCRIBE, NULL);
    if (!session->description.catalogue) {
        qc_record_explain(&session->description.record, "", error);
        return qc_error_set(error, "cannot load the backend %s: %s", options->backend, error->text);
    }
    session->backend_name = session->description.backend_name;
    session->backend_version = session->description.backend_version;
    session->catalogue = session->description.catalogue;
    if (session->description.has_takes) {
        /* `fuzz` generates while a device is open, and a process holds one backend at a time. */
        const bool local = options->no_fork && options->seconds == 0;
        qc_pool *pool = qc_pool_new(&(qc_pool_settings){
            .opening = {.action = QC_ACTION_DESCRIBE, .library = options->backend},
            .opening_timeout = opening_timeout(options),
            .jobs = 1,
            .local = local ? &qc_local_service : NULL});
        session->redrawer = qc_redrawer_new(session->catalogue, pool, opening_timeout(options));
        session->catalogue = qc_redrawer_catalogue(session->redrawer);
    }
    return true;
}

bool qc_session_end_generating(const qc_session *session, qc_error *error) {
    return !session->redrawer || qc_redrawer_finish(session->redrawer, error);
}

void qc_target_explain_death(const qc_target *target, qc_error *text) {
    qc_record_explain(target->death,
                      target->blameless
                          ? "qconform could not load the driver, and does not blame it: "
                          : "the driver died on loading: ",
                      text);
}

void qc_target_free(qc_target *target) {
    free(target->manifest);
    qc_identity_free(&target->identity);
    if (target->death) {
        qc_record_free(target->death);
        free(target->death);
    }
}

void qc_session_end(qc_session *session) {
    for (size_t i = 0; i < session->target_count; i++) {
        qc_target_free(&session->targets[i]);
    }
    free(session->targets);
    qc_redrawer_free(session->redrawer);
    qc_reply_free(&session->description);
    *session = (qc_session){0};
}

uint32_t qc_session_jobs(const qc_session *session) {
    if (session->options->jobs) {
        return (uint32_t)session->options->jobs;
    }
    const uint32_t cores = session->options->in_order ? 1 : qc_usable_cores();
    return cores < MOST_DEFAULT_JOBS ? cores : MOST_DEFAULT_JOBS;
}

static void add_keyed_option(qc_strings *list, const char *key, const char *value) {
    if (value) {
        char *option = qc_format("%s=%s", key, value);
        qc_strings_add(list, option);
        free(option);
    }
}

qc_pool *qc_session_pool(const qc_session *session, const qc_target *target, uint32_t jobs) {
    const qc_options *options = session->options;
    qc_strings list = {0};
    qc_strings_add_all(&list, options->backend_options.items);
    add_keyed_option(&list, "fault", options->fault);
    add_keyed_option(&list, "shader-dir", options->shader_dir);
    const qc_task opening = {.action = QC_ACTION_OPEN,
                             .device_index = target->index,
                             .options = list.items,
                             .validate = options->validate,
                             .compile_only = options->compile_only};
    qc_pool *pool = new_pool(session, opening, target->manifest, jobs);
    qc_strings_free(&list);
    return pool;
}

qc_batch qc_session_batch(const qc_session *session, qc_action action) {
    const qc_options *options = session->options;
    const uint32_t repeat = options->repeat ? (uint32_t)options->repeat : 1;
    return (qc_batch){
        .task = {.action =
                     action == QC_ACTION_RUN && options->compile_only ? QC_ACTION_COMPILE : action,
                 .seed = options->seed,
                 .repeat = repeat,
                 .samples = (uint32_t)options->samples},
        .in_order = options->in_order,
        .timeout = options->timeout > 0 ? options->timeout : DEFAULT_TIMEOUT,
        .timeout_factor = options->timeout > 0 ? 0 : DEFAULT_TIMEOUT_FACTOR * repeat,
    };
}

bool qc_session_try(const qc_session *session, qc_pool *pool, qc_batch batch,
                    const qc_request *request, qc_record *record, qc_error *error) {
    batch = qc_batch_of_one(batch, request, record);
    const qc_ending ending = qc_runner_run(pool, &batch, error);
    if (ending == QC_ENDING_GAVE_UP) {
        qc_record_free(record);
        *record = qc_record_make(QC_STATUS_MISSING, error->text);
    } else if (ending != QC_ENDING_COMPLETE) {
        return false;
    }
    qc_session_complete(session, request, record);
    return true;
}

static void add_facet(void *record, const char *key, const char *value) {
    qc_record_add_facet(record, key, value);
}

void qc_session_complete(const qc_session *session, const qc_request *request, qc_record *record) {
    qc_text_case read;
    qc_error ignored;
    record->name = record->name ? record->name : qc_duplicate(request->name);
    if (!qc_text_case_read(&read, session->catalogue, request->name, request->program, &ignored)) {
        return;
    }
    if (record->facet_count == 0) {
        qc_spec_facets(&read.spec, add_facet, record);
        if (request->data) {
            qc_record_add_facet(record, "folder", request->data);
        }
    }
    char description[QC_DESCRIPTION_CAPACITY];
    qc_spec_describe(&read.spec, description);
    qc_replace(&record->description, "%s", description);
    qc_text_case_free(&read);
}
