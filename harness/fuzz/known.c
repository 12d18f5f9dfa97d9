#include "harness/fuzz/known.h"

#include "cases/name.h"
#include "cases/text_case.h"
#include "harness/session/case_json.h"
#include "harness/worker/dump.h"
#include "reports/lists/csv.h"
#include "util/files.h"
#include "util/memory.h"
#include "util/text.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A program with more was never reduced, and its signature would tell nothing. */
#define MOST_REDUCED_INSTRUCTIONS 100

typedef struct known_reader {
    const qc_catalogue *catalogue;
    qc_selection cases;
    qc_strings labels; /* one for each case */
} known_reader;

bool qc_request_signature(const qc_request *reduced, const qc_catalogue *catalogue,
                          qc_fault_signature *signature, qc_error *error) {
    qc_text_case read;
    if (!qc_text_case_read(&read, catalogue, reduced->name, reduced->program, error)) {
        return false;
    }
    *signature = qc_spec_signature(&read.spec);
    qc_text_case_free(&read);
    return true;
}

bool qc_fault_folder_read(const char *folder, const qc_catalogue *catalogue, qc_selection *cases,
                          qc_error *error) {
    if (qc_file_exists(folder, QC_PROGRAM_FILE)) {
        char *path = qc_format("%s/" QC_PROGRAM_FILE, folder);
        const bool read = qc_selection_add_program_file(cases, catalogue, path, error);
        free(path);
        return read;
    }
    qc_spec spec;
    char *name = qc_case_file_name(folder, error);
    const bool read = name && (qc_spec_parse(catalogue, name, &spec, error) ||
                               qc_error_set(error, "%s: %s", folder, error->text));
    if (read) {
        qc_selection_add(cases, &spec);
    }
    free(name);
    return read;
}

/* For the case that was just added, unless it was there already. */
static void add_label(known_reader *reader, const char *label) {
    if (reader->labels.count < reader->cases.count) {
        qc_strings_add(&reader->labels, label);
    }
}

static bool take_name(void *user, const qc_line *line, qc_status status, qc_error *error) {
    (void)status;
    known_reader *reader = user;
    qc_spec spec;
    if (!qc_spec_parse(reader->catalogue, line->text, &spec, error)) {
        return false;
    }
    qc_selection_add(&reader->cases, &spec);
    add_label(reader, line->text);
    return true;
}

/* Stops the reader at once. Every name has a dot, and a program's first word has none. */
static bool take_first_line(void *is_program, qc_line *line, qc_error *error) {
    const size_t length = strlen("program");
    *(bool *)is_program =
        strcspn(line->text, " \t") == length && strncmp(line->text, "program", length) == 0;
    return qc_error_set(error, "enough");
}

static bool read_file(known_reader *reader, const char *path, qc_error *error) {
    bool is_program = false;
    qc_lines_read(path, take_first_line, &is_program, error);
    return is_program
               ? qc_selection_add_program_file(&reader->cases, reader->catalogue, path, error)
               : qc_csv_read(path, take_name, reader, error);
}

static bool is_folder(const char *path) {
    return qc_file_exists(path, ".");
}

static bool read_one(known_reader *reader, const char *path, qc_error *error) {
    const bool read = is_folder(path)
                          ? qc_fault_folder_read(path, reader->catalogue, &reader->cases, error)
                          : read_file(reader, path, error);
    add_label(reader, path);
    return read;
}

static bool is_fault_folder(const char *path) {
    return qc_file_exists(path, QC_CASE_FILE) || qc_file_exists(path, QC_PROGRAM_FILE);
}

/* Its faults' folders, and its files that end in .txt or .csv. */
static bool read_entries(known_reader *reader, const char *folder, qc_error *error) {
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);
    bool good = count >= 0 || qc_error_set(error, "cannot read %s: %s", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        const char *suffix = strrchr(name, '.');
        char *path = qc_format("%s/%s", folder, name);
        const bool is_list = suffix && (strcmp(suffix, ".txt") == 0 || strcmp(suffix, ".csv") == 0);
        if (good && *name != '.' && (is_folder(path) ? is_fault_folder(path) : is_list)) {
            good = read_one(reader, path, error);
        }
        free(path);
        free(entries[i]);
    }
    free(entries);
    return good;
}

static bool is_reduced(const qc_request *request, const qc_catalogue *catalogue) {
    qc_text_case read;
    qc_error ignored;
    if (!qc_text_case_read(&read, catalogue, request->name, request->program, &ignored)) {
        return false;
    }
    qc_program program =
        qc_spec_is_program(&read.spec) ? qc_spec_program(&read.spec) : (qc_program){0};
    const bool reduced = program.count <= MOST_REDUCED_INSTRUCTIONS;
    qc_program_free(&program);
    qc_text_case_free(&read);
    return reduced;
}

/* A signature is wide, so one of another driver, or of a mended fault, would excuse new faults. */
static bool try_cases(const known_reader *reader, const char *path, const qc_session *session,
                      const qc_target *target, qc_fault_table *table, qc_error *error) {
    qc_pool *pool = qc_session_pool(session, target, 1);
    size_t unreduced = 0;
    size_t absent = 0;
    bool good = true;
    for (size_t i = 0; good && i < reader->cases.count; i++) {
        const qc_request *request = &reader->cases.requests[i];
        if (!is_reduced(request, reader->catalogue)) {
            unreduced++;
            continue;
        }
        qc_fault_signature signature;
        qc_record record = {0};
        good = qc_request_signature(request, reader->catalogue, &signature, error) &&
               qc_session_try(session, pool, qc_session_batch(session, QC_ACTION_RUN), request,
                              &record, error);
        if (good) {
            qc_fault_table_add(table, &signature, reader->labels.items[i], signature.title, &record,
                               true);
            absent += !qc_status_failed(record.status);
        }
        qc_record_free(&record);
    }
    qc_pool_free(pool);
    if (good && unreduced) {
        qc_note("--known %s: %zu of its programs are not reduced, so they name no fault", path,
                unreduced);
    }
    if (good && absent) {
        qc_note("--known %s: %zu of its %zu cases did not fail on %s, so failures like them count "
                "as new",
                path, absent, reader->cases.count, target->slug.text);
    }
    return good;
}

bool qc_known_read(const char *path, const qc_session *session, const qc_target *target,
                   qc_fault_table *table, qc_error *error) {
    known_reader reader = {.catalogue = session->catalogue};
    char *faults = qc_format("%s/" QC_FAULTS_FOLDER, path);
    bool good = !is_folder(path) || is_fault_folder(path)
                    ? read_one(&reader, path, error)
                    : read_entries(&reader, is_folder(faults) ? faults : path, error);
    free(faults);
    if (good && reader.cases.count == 0) {
        qc_note("--known %s lists no fault", path);
    }
    good = good && (target->death || try_cases(&reader, path, session, target, table, error));
    qc_selection_free(&reader.cases);
    qc_strings_free(&reader.labels);
    return good || qc_error_set(error, "--known: %s", error->text);
}
