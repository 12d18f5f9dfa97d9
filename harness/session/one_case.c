#include "harness/session/one_case.h"

#include "harness/base/folder.h"
#include "harness/worker/service.h"

#include <inttypes.h>

int qc_one_case_run(const qc_options *options, qc_case_command *command) {
    qc_session session = {0};
    qc_selection selection = {0};
    qc_error error;
    qc_spec spec;
    bool good = qc_session_begin(&session, options, &error) &&
                qc_spec_parse(session.catalogue, options->arguments.items[0], &spec, &error) &&
                qc_session_find_devices(&session, &error) && qc_folder_claim(options->out, &error);
    if (good) {
        qc_selection_add(&selection, &spec);
    }
    int code = good ? command(&session, selection.requests) : qc_refuse(&error);
    qc_selection_free(&selection);
    qc_session_end(&session);
    return code;
}

json_t *qc_one_case_try(const qc_session *session, const qc_target *target, const char *task,
                        const qc_request *request, qc_error *error) {
    if (target->death) {
        json_t *record = json_deep_copy(target->death);
        qc_member_set(record, "status", "%s", qc_status_name(QC_STATUS_MISSING));
        qc_member_set(record, "reason", "the driver died on loading: %s",
                      qc_member(target->death, "reason"));
        qc_session_complete(session, request->name, record);
        return record;
    }
    qc_runner *runner = qc_session_runner(session, target, 1, NULL);
    qc_batch batch = qc_session_batch(session, task);
    json_object_set_new(batch.task, "folder", qc_bytes_encode(session->options->out));
    json_t *record = qc_session_try(session, runner, batch, request, error);
    json_decref(batch.task);
    qc_runner_free(runner);
    return record;
}

void qc_one_case_print(const qc_target *target, const json_t *record) {
    const char *reason = qc_member(record, "reason");
    printf("%s on ", qc_member(record, "status"));
    qc_text_print(stdout, qc_member(target->identity, "name"));
    printf("%s", reason ? ": " : "");
    qc_text_print(stdout, reason ? reason : "");
    putchar('\n');
}

bool qc_one_case_save(const qc_session *session, const qc_target *target, json_t *record,
                      qc_error *error) {
    const qc_options *options = session->options;
    json_t *file = json_pack("{s:O}", "name", json_object_get(record, "name"));
    json_object_update(file, json_object_get(record, "parameters"));
    json_object_update_missing(file, record);
    json_object_del(file, "parameters");
    /* Past 2^63, JSON readers disagree about numbers. */
    json_object_set_new(file, "seed",
                        options->seed <= INT64_MAX ? json_integer((json_int_t)options->seed)
                                                   : json_sprintf("%" PRIu64, options->seed));
    json_object_set_new(file, "fault", options->fault ? qc_text_json(options->fault) : NULL);
    json_object_set_new(file, "shader_dir",
                        options->shader_dir ? qc_text_json(options->shader_dir) : NULL);
    json_object_set(file, "device", target->identity);
    bool written = qc_folder_write_json(options->out, "case.json", file, error);
    json_decref(file);
    return written;
}
