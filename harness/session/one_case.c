#include "harness/session/one_case.h"

#include "harness/selection/data_folders.h"
#include "harness/session/targets.h"
#include "util/memory.h"
#include "util/text.h"

#include <string.h>

static bool select_one(const qc_session *session, qc_selection *selection, qc_error *error) {
    const qc_options *options = session->options;
    if (options->arguments.count + options->programs.count > 1 ||
        (options->programs.count && options->data.count)) {
        return qc_error_set(error, "give one case: a name, or one --program, or one --data");
    }
    if (options->programs.count) {
        return qc_selection_add_program_file(selection, session->catalogue,
                                             options->programs.items[0], error);
    }
    qc_spec spec = {0};
    if (options->arguments.count &&
        !qc_spec_parse(session->catalogue, options->arguments.items[0], &spec, error)) {
        return false;
    }
    if (spec.op && !spec.given.named && options->data.count) {
        return qc_error_set(error,
                            "with --data, give no name, or one that `qconform list --data` prints");
    }
    qc_data_folders folders = {0};
    if (spec.op) {
        qc_data_folders_take(&folders, &spec, selection);
    }
    const bool selected =
        qc_data_folders_select(&folders, options, session->catalogue, selection, error) &&
        (selection->count > 0 || qc_error_set(error, "no case is selected"));
    qc_data_folders_free(&folders);
    return selected;
}

/* Of the cases that --data gives: the first that fails, or else the first. NULL on an error. */
static const qc_request *first_failing(const qc_session *session, const qc_selection *selection,
                                       qc_error *error) {
    bool good = true;
    const qc_request *found = NULL;
    for (size_t i = 0; good && !found && i < session->target_count; i++) {
        const qc_target *target = &session->targets[i];
        qc_pool *pool = target->death ? NULL : qc_session_pool(session, target, 1);
        for (size_t j = 0; pool && good && !found && j < selection->count; j++) {
            qc_record record;
            good = qc_session_try(session, pool, qc_session_batch(session, QC_ACTION_RUN),
                                  &selection->requests[j], &record, error);
            found = qc_status_failed(record.status) ? &selection->requests[j] : NULL;
            qc_record_free(&record);
        }
        if (pool) {
            qc_pool_free(pool);
        }
    }
    return found || !good ? found : selection->requests;
}

static const qc_request *choose(const qc_session *session, const qc_selection *selection,
                                qc_output_kind kind, qc_error *error) {
    const qc_request *first = selection->requests;
    if (selection->count <= 1) {
        return first;
    }
    if (kind == QC_OUTPUT_REPRODUCER) {
        return first_failing(session, selection, error);
    }
    if (strcmp(first->data, first[selection->count - 1].data) != 0) {
        qc_error_set(error, "--data holds several problems: give one's folder, or a case's name");
        return NULL;
    }
    qc_note("using %s, the first of %zu cases; a name picks another", first->name,
            selection->count);
    return first;
}

int qc_one_case_run(const qc_options *options, qc_output_kind kind, qc_case_command *command) {
    qc_session session = {0};
    qc_selection selection = {0};
    qc_error error;
    bool ready = qc_session_begin(&session, options, &error) &&
                 select_one(&session, &selection, &error) &&
                 qc_session_find_devices(&session, &error);
    qc_output *output = ready ? qc_output_open(options->out, kind, &error) : NULL;
    const qc_request *request = output ? choose(&session, &selection, kind, &error) : NULL;
    int code = request ? command(&session, request, output) : qc_refuse(&error);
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
    qc_pool *pool = qc_session_pool(session, target, 1);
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
