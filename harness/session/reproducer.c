#include "harness/session/reproducer.h"

#include "cases/text_case.h"
#include "harness/session/case_json.h"
#include "harness/session/one_case.h"
#include "harness/worker/dump.h"
#include "reports/triage/symptom.h"
#include "util/files.h"
#include "util/memory.h"
#include "util/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The backend wrote the report before the case ran, so it lacks what happened. */
static bool complete_bug_report(const char *folder, const qc_shrinking *shrinking,
                                qc_error *error) {
    if (!qc_file_exists(folder, QC_BUG_REPORT)) {
        return true;
    }
    const qc_record *record = &shrinking->record;
    char *path = qc_format("%s/" QC_BUG_REPORT, folder);
    FILE *file = fopen(path, "ae");
    if (file) {
        (void)fprintf(file, "\nThe case: %s\nSeen%s: %s: ", record->description,
                      shrinking->unsteady ? " in some runs only" : "",
                      qc_status_name(record->status));
        const qc_symptom symptom = qc_record_symptom(record);
        qc_text_print(file, *symptom.message ? symptom.message : record->reason);
        (void)fputc('\n', file);
    }
    bool written = (file && fclose(file) == 0) ||
                   qc_error_set(error, "cannot write %s: %s", path, strerror(errno));
    free(path);
    return written;
}

/* Only a worker has the wrong answers, and shows them in a dump. A crash leaves the right ones. */
static bool write_program(const qc_session *session, const qc_target *target,
                          const qc_shrinking *shrinking, const char *folder, qc_error *error) {
    const qc_request *request = &shrinking->request;
    qc_text_case read;
    if (!qc_text_case_read(&read, session->catalogue, request->name, request->program, error)) {
        return false;
    }
    const bool is_program = qc_spec_is_program(&read.spec);
    bool written = !is_program || qc_dump_program(&read.spec, NULL, folder, error);
    qc_text_case_free(&read);
    if (written && is_program && shrinking->record.mismatch) {
        char *dump = qc_format("%s/dump", folder);
        qc_record record = {0};
        written = qc_one_case_try(session, target, QC_ACTION_DUMP, request, dump, &record, error) &&
                  (!qc_file_exists(dump, QC_ANSWERS_FILE) ||
                   qc_file_move(dump, folder, QC_ANSWERS_FILE, error));
        qc_folder_remove(dump);
        qc_record_free(&record);
        free(dump);
    }
    return written;
}

bool qc_reproducer_write(const qc_session *session, const qc_target *target,
                         const qc_shrinking *shrinking, const char *folder, qc_record *export,
                         qc_error *error) {
    if (!qc_one_case_try(session, target, QC_ACTION_EXPORT, &shrinking->request, folder, export,
                         error)) {
        return false;
    }
    if (export->status != QC_STATUS_PASS) {
        /* Half a reproducer is none. */
        qc_folder_remove(folder);
    }
    return write_program(session, target, shrinking, folder, error) &&
           complete_bug_report(folder, shrinking, error) &&
           qc_case_file_write(folder, session, target, &shrinking->record, error);
}
