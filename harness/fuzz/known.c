#include "harness/fuzz/known.h"

#include "cases/name.h"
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
    qc_fault_table *table;
    size_t unreduced;
} known_reader;

static bool read_program(const char *path, qc_fault_signature *signature, qc_error *error) {
    qc_program program = {0};
    const bool read = qc_program_read(path, &program, error);
    if (read) {
        *signature = qc_program_signature(&program);
    }
    qc_program_free(&program);
    return read;
}

bool qc_fault_folder_read(const char *folder, const qc_catalogue *catalogue,
                          qc_fault_signature *signature, qc_error *error) {
    if (qc_file_exists(folder, QC_PROGRAM_FILE)) {
        char *path = qc_format("%s/" QC_PROGRAM_FILE, folder);
        const bool read = read_program(path, signature, error);
        free(path);
        return read;
    }
    qc_spec spec;
    char *name = qc_case_file_name(folder, error);
    const bool read = name && (qc_spec_parse(catalogue, name, &spec, error) ||
                               qc_error_set(error, "%s: %s", folder, error->text));
    if (read) {
        *signature = qc_spec_signature(&spec);
    }
    free(name);
    return read;
}

static void add_known(known_reader *reader, const qc_fault_signature *signature,
                      const char *label) {
    qc_fault_table_add(reader->table, signature, label, signature->title, true);
}

static bool take_name(void *user, const qc_line *line, qc_status status, qc_error *error) {
    (void)status;
    known_reader *reader = user;
    qc_spec spec;
    if (!qc_spec_parse(reader->catalogue, line->text, &spec, error)) {
        return false;
    }
    qc_program program = qc_spec_is_program(&spec) ? qc_spec_program(&spec) : (qc_program){0};
    if (program.count > MOST_REDUCED_INSTRUCTIONS) {
        reader->unreduced++;
    } else {
        const qc_fault_signature signature = qc_spec_signature(&spec);
        add_known(reader, &signature, line->text);
    }
    qc_program_free(&program);
    return true;
}

/* Stops the reader at once. Every name has a dot, and a program's first word has none. */
static bool take_first_line(void *is_program, qc_line *line, qc_error *error) {
    *(bool *)is_program = strncmp(line->text, "program ", strlen("program ")) == 0;
    return qc_error_set(error, "enough");
}

static bool read_file(known_reader *reader, const char *path, qc_error *error) {
    bool is_program = false;
    qc_lines_read(path, take_first_line, &is_program, error);
    if (!is_program) {
        return qc_csv_read(path, take_name, reader, error);
    }
    qc_fault_signature signature;
    const bool read = read_program(path, &signature, error);
    if (read) {
        add_known(reader, &signature, path);
    }
    return read;
}

static bool is_folder(const char *path) {
    return qc_file_exists(path, ".");
}

static bool read_one(known_reader *reader, const char *path, qc_error *error) {
    if (!is_folder(path)) {
        return read_file(reader, path, error);
    }
    qc_fault_signature signature;
    const bool read = qc_fault_folder_read(path, reader->catalogue, &signature, error);
    if (read) {
        add_known(reader, &signature, path);
    }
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

bool qc_known_read(const char *path, const qc_catalogue *catalogue, qc_fault_table *table,
                   qc_error *error) {
    known_reader reader = {.catalogue = catalogue, .table = table};
    const size_t before = table->count;
    char *faults = qc_format("%s/" QC_FAULTS_FOLDER, path);
    const bool good = !is_folder(path) || is_fault_folder(path)
                          ? read_one(&reader, path, error)
                          : read_entries(&reader, is_folder(faults) ? faults : path, error);
    free(faults);
    if (good && reader.unreduced) {
        qc_note("--known %s: %zu of its programs are not reduced, so they name no fault", path,
                reader.unreduced);
    } else if (good && table->count == before) {
        qc_note("--known %s lists no fault", path);
    }
    return good || qc_error_set(error, "--known: %s", error->text);
}
