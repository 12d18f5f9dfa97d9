#include "harness/session/reproducer.h"

#include "harness/session/case_json.h"
#include "harness/session/one_case.h"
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
        qc_text_print(file, record->reason);
        (void)fputc('\n', file);
    }
    bool written = (file && fclose(file) == 0) ||
                   qc_error_set(error, "cannot write %s: %s", path, strerror(errno));
    free(path);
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
    return complete_bug_report(folder, shrinking, error) &&
           qc_case_file_write(folder, session, target, &shrinking->record, error);
}
