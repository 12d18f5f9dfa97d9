#include "harness/session/one_case.h"

#include "harness/selection/selection.h"
#include "harness/session/targets.h"
#include "util/memory.h"
#include "util/text.h"

static bool select_one(const qc_session *session, qc_selection *selection, qc_error *error) {
    const qc_options *options = session->options;
    if (options->arguments.count + options->programs.count > 1) {
        return qc_error_set(error, "give one case: a name, or one --program");
    }
    if (options->programs.count) {
        return qc_selection_add_program_file(selection, session->catalogue,
                                             options->programs.items[0], error);
    }
    qc_spec spec;
    if (!qc_spec_parse(session->catalogue, options->arguments.items[0], &spec, error)) {
        return false;
    }
    qc_selection_add(selection, &spec);
    return true;
}

int qc_one_case_run(const qc_options *options, qc_output_kind kind, qc_case_command *command) {
    qc_session session = {0};
    qc_selection selection = {0};
    qc_error error;
    bool ready = qc_session_begin(&session, options, &error) &&
                 select_one(&session, &selection, &error) &&
                 qc_session_find_devices(&session, &error);
    qc_output *output = ready ? qc_output_open(options->out, kind, &error) : NULL;
    int code = output ? command(&session, selection.requests, output) : qc_refuse(&error);
    qc_output_close(output);
    qc_selection_free(&selection);
    qc_session_end(&session);
    return code;
}

bool qc_one_case_try(const qc_session *session, const qc_target *target, qc_action action,
                     const qc_request *request, const char *folder, qc_record *record,
                     qc_error *error) {
    if (target->death) {
        *record = qc_record_copy(target->death);
        record->status = QC_STATUS_MISSING;
        qc_target_explain_death(target, error);
        qc_replace(&record->reason, "%s", error->text);
        qc_session_complete(session, request, record);
        return true;
    }
    qc_pool *pool = qc_session_pool(session, target, 1, NULL);
    qc_batch batch = qc_session_batch(session, action);
    batch.task.folder = folder;
    bool tried = qc_session_try(session, pool, batch, request, record, error);
    qc_pool_free(pool);
    return tried;
}

void qc_one_case_print(const qc_target *target, const qc_record *record) {
    printf("%s on ", qc_status_name(record->status));
    qc_text_print(stdout, target->identity.name);
    printf("%s", record->reason ? ": " : "");
    qc_text_print(stdout, record->reason ? record->reason : "");
    putchar('\n');
}
