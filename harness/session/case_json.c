#include "harness/session/case_json.h"

#include "reports/results/identity_json.h"
#include "reports/results/record_json.h"
#include "util/files.h"
#include "util/memory.h"

#include <inttypes.h>
#include <stdlib.h>

bool qc_case_file_write(const char *folder, const qc_session *session, const qc_target *target,
                        const qc_record *record, qc_error *error) {
    const qc_options *options = session->options;
    char *path = qc_format("%s/" QC_CASE_FILE, folder);
    json_t *file = json_pack("{ss}", "name", record->name);
    json_object_update_new(file, json_load_file(path, 0, NULL));
    json_object_update_missing_new(file, qc_record_to_json(record));
    /* Past 2^63, JSON readers disagree about numbers. */
    json_object_set_new(file, "seed",
                        options->seed <= INT64_MAX ? json_integer((json_int_t)options->seed)
                                                   : json_sprintf("%" PRIu64, options->seed));
    qc_json_set_text(file, "fault", options->fault);
    qc_json_set_text(file, "shader_dir", options->shader_dir);
    json_object_set_new(file, "device", qc_identity_to_json(&target->identity));
    bool written = qc_file_write(folder, NULL, QC_CASE_FILE, qc_json_write, file, error);
    json_decref(file);
    free(path);
    return written;
}

char *qc_case_file_name(const char *folder, qc_error *error) {
    char *path = qc_format("%s/" QC_CASE_FILE, folder);
    json_error_t flaw;
    json_t *file = json_load_file(path, 0, &flaw);
    char *name = qc_duplicate(qc_json_text(file, "name"));
    if (!name) {
        qc_error_set(error, "%s: %s", path, file ? "it names no case" : flaw.text);
    }
    json_decref(file);
    free(path);
    return name;
}
