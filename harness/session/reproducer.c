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
#include <unistd.h>

extern const char qc_reduce_script[];

static FILE *open_bug_report(const char *folder) {
    char *path = qc_format("%s/" QC_BUG_REPORT, folder);
    FILE *file = fopen(path, "ae");
    free(path);
    return file;
}

static bool close_bug_report(FILE *file, const char *folder, qc_error *error) {
    return (file && fclose(file) == 0) ||
           qc_error_set(error, "cannot write %s/" QC_BUG_REPORT ": %s", folder, strerror(errno));
}

static void print_output(FILE *file, const char *output) {
    (void)fputs("\nThe last that the driver printed:\n\n", file);
    char *lines = qc_duplicate(output), *rest = lines;
    for (const char *line; (line = strtok_r(rest, "\n", &rest));) {
        (void)fputs("    ", file);
        qc_text_print(file, line);
        (void)fputc('\n', file);
    }
    free(lines);
}

/* The backend wrote the report before the case ran, so it lacks what happened. */
static bool complete_bug_report(const qc_session *session, const char *folder,
                                const qc_shrinking *shrinking, qc_error *error) {
    if (!qc_file_exists(folder, QC_BUG_REPORT)) {
        return true;
    }
    const qc_record *record = &shrinking->record;
    FILE *file = open_bug_report(folder);
    if (file) {
        (void)fprintf(file, "\nThe case: %s\nSeen%s: %s: ", record->description,
                      shrinking->unsteady ? " in some runs only" : "",
                      qc_status_name(record->status));
        const qc_symptom symptom = qc_record_symptom(record);
        qc_text_print(file, *symptom.message ? symptom.message : record->reason);
        (void)fputc('\n', file);
        if (session->options->compile_only) {
            (void)fputs("Nothing was executed. To do the same: ./repro --compile-only\n", file);
        }
        if (record->output && *record->output) {
            print_output(file, record->output);
        }
    }
    return close_bug_report(file, folder, error);
}

/* For any crash: some drivers compile only at a dispatch, so the phase does not tell. The script
 * finds out before it starts. */
static bool write_reduce_script(const qc_session *session, const qc_record *failure,
                                const char *folder, qc_error *error) {
    return session->options->backend || failure->status != QC_STATUS_CRASH ||
           !qc_file_exists(folder, QC_REPRODUCER_SOURCE) ||
           qc_file_write(folder, NULL, QC_REDUCE_SCRIPT, qc_write_text, qc_reduce_script, error);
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
           write_reduce_script(session, &shrinking->record, folder, error) &&
           complete_bug_report(session, folder, shrinking, error) &&
           qc_case_file_write(folder, session, target, &shrinking->record, error);
}

bool qc_reproducer_check(const qc_session *session, const qc_target *target,
                         const qc_record *failure, const char *folder, char **outcome,
                         qc_error *error) {
    *outcome = NULL;
    if (session->options->backend || !qc_file_exists(folder, QC_REPRODUCER_SOURCE)) {
        return true;
    }
    const qc_reproducer_run run = qc_reproducer_try(session, target, failure, folder);
    *outcome = run.sentence;
    if (run.compiles) {
        char *script = qc_format("%s/" QC_REDUCE_SCRIPT, folder);
        unlink(script);
        free(script);
    }
    FILE *file = open_bug_report(folder);
    if (file) {
        (void)fputc('\n', file);
        qc_text_print(file, run.sentence);
        (void)fputc('\n', file);
    }
    return close_bug_report(file, folder, error);
}
