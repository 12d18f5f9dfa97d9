#include "harness/fuzz/findings.h"

#include "cases/name.h"
#include "harness/fuzz/known.h"
#include "harness/output/output.h"
#include "harness/session/case_json.h"
#include "harness/session/reproducer.h"
#include "util/files.h"
#include "util/memory.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

/* A night's search passes millions of cases, which no report could show. */
#define MAX_RECORDED_CASES 200000

#define KNOWN_PREFIX "known "
#define MAX_QUOTED 100

static const qc_session *session_of(const qc_findings *findings) {
    return &findings->device->plan->session;
}

static bool add_to_results(qc_findings *findings, const qc_request *request, qc_record *record,
                           bool excused, qc_error *error) {
    const bool ordinary = record->status == QC_STATUS_PASS || record->status == QC_STATUS_SKIP;
    findings->cases++;
    findings->failures += qc_status_failed(record->status);
    if (ordinary && findings->recorded.count >= MAX_RECORDED_CASES) {
        findings->left_out++;
        return true;
    }
    const uint32_t before = findings->recorded.count;
    if (qc_dictionary_add(&findings->recorded, request->name) <= before) {
        return true;
    }
    qc_name_set_add(&findings->names, request->name);
    qc_session_complete(session_of(findings), request, record);
    qc_results *results = findings->device->results;
    if (!qc_results_add(results, record, false, error)) {
        return false;
    }
    if (excused) {
        results->table.rows[results->table.count - 1].status =
            record->status == QC_STATUS_FLAKE ? QC_STATUS_KNOWN_FLAKE : QC_STATUS_EXPECTED_FAIL;
    }
    return true;
}

static bool add_to_journal(const qc_findings *findings, const qc_request *request,
                           const qc_record *record, qc_error *error) {
    const qc_device_run *device = findings->device;
    return qc_journal_finish(device->plan->journal, device->number, request->name, record, error);
}

bool qc_findings_add(qc_findings *findings, const qc_request *request, qc_record *record,
                     qc_error *error) {
    return add_to_journal(findings, request, record, error) &&
           add_to_results(findings, request, record, false, error);
}

/* ---- Faults ---- */

/* A new string. */
static char *fault_folder(const qc_findings *findings, const char *label) {
    return qc_format("%s/" QC_FAULTS_FOLDER "/%s", session_of(findings)->options->out, label);
}

static size_t add_fault(qc_findings *findings, const qc_fault_signature *signature,
                        const char *label, const qc_record *record) {
    const qc_status status = record->status;
    char *title = qc_format("%s in %s",
                            status == QC_STATUS_FAIL      ? "a wrong result"
                            : status == QC_STATUS_TIMEOUT ? "a hang"
                            : status == QC_STATUS_CRASH   ? "a crash"
                                                          : "an unsteady failure",
                            signature->title);
    const size_t fault =
        qc_fault_table_add(&findings->table, signature, label, title, record, false);
    free(title);
    return fault;
}

/* Numbers go on from any that are there, of this device or another. */
static bool write_fault(qc_findings *findings, const qc_fault_signature *signature,
                        const qc_shrinking *reduced, size_t *fault, qc_error *error) {
    char label[24];
    char *folder = NULL;
    unsigned number = 0;
    do {
        (void)snprintf(label, sizeof label, "%u", ++number);
        free(folder);
        folder = fault_folder(findings, label);
    } while (qc_file_exists(folder, QC_CASE_FILE));
    qc_record export = {0};
    qc_output *output = qc_output_open(folder, QC_OUTPUT_REPRODUCER, error);
    const char *staging = output ? qc_output_stage(output, error) : NULL;
    const bool written = staging &&
                         qc_reproducer_write(session_of(findings), findings->device->target,
                                             reduced, staging, &export, error) &&
                         qc_output_commit(output, error);
    if (written) {
        *fault = add_fault(findings, signature, label, &reduced->record);
    }
    qc_output_close(output);
    qc_record_free(&export);
    free(folder);
    return written;
}

static void label_record(const qc_findings *findings, const qc_request *request, qc_record *record,
                         const qc_found_fault *fault) {
    qc_session_complete(session_of(findings), request, record);
    char *value = qc_format("%s%s", fault && fault->known ? KNOWN_PREFIX : "",
                            fault ? fault->label : QC_FAULT_NOT_REDUCED);
    qc_record_add_facet(record, QC_FAULT_FACET, value);
    free(value);
}

bool qc_findings_add_reduced(qc_findings *findings, const qc_request *request, qc_record *record,
                             const qc_shrinking *reduced, qc_error *error) {
    qc_fault_signature signature;
    if (!qc_request_signature(&reduced->request, session_of(findings)->catalogue, &signature,
                              error)) {
        return false;
    }
    size_t index = qc_fault_table_match(&findings->table, &signature, reduced->record.status,
                                        reduced->unsteady);
    if (index == QC_NO_FAULT && !write_fault(findings, &signature, reduced, &index, error)) {
        return false;
    }
    qc_found_fault *fault = &findings->table.faults[index];
    fault->count++;
    label_record(findings, request, record, fault);
    return add_to_journal(findings, request, record, error) &&
           add_to_results(findings, request, record, fault->known, error);
}

bool qc_findings_add_unreduced(qc_findings *findings, const qc_request *request, qc_record *record,
                               qc_error *error) {
    qc_spec spec;
    if (!qc_spec_parse(session_of(findings)->catalogue, request->name, &spec, error)) {
        return false;
    }
    const size_t index = qc_fault_table_suspect(&findings->table, 0, &spec, record->status);
    qc_found_fault *fault = index == QC_NO_FAULT ? NULL : &findings->table.faults[index];
    if (fault) {
        fault->suspected++;
    } else {
        findings->unexplained++;
    }
    label_record(findings, request, record, NULL);
    return add_to_results(findings, request, record, fault && fault->known, error);
}

/* ---- Resuming ---- */

/* QC_NO_FAULT where it is no longer listed, or its folder is gone. */
static size_t recall_fault(qc_findings *findings, const qc_record *record) {
    const char *label = "";
    for (size_t i = 0; i < record->facet_count; i++) {
        label =
            strcmp(record->facets[i].key, QC_FAULT_FACET) == 0 ? record->facets[i].value : label;
    }
    if (strncmp(label, KNOWN_PREFIX, strlen(KNOWN_PREFIX)) == 0) {
        return qc_fault_table_find(&findings->table, label + strlen(KNOWN_PREFIX));
    }
    size_t fault = qc_fault_table_find(&findings->table, label);
    char *folder = fault_folder(findings, label);
    const qc_catalogue *catalogue = session_of(findings)->catalogue;
    qc_selection one = {0};
    qc_fault_signature signature;
    qc_error ignored;
    if (fault == QC_NO_FAULT && qc_fault_folder_read(folder, catalogue, &one, &ignored) &&
        qc_request_signature(one.requests, catalogue, &signature, &ignored)) {
        fault = qc_fault_table_match(&findings->table, &signature, record->status, false);
        if (fault == QC_NO_FAULT || !findings->table.faults[fault].known) {
            fault = add_fault(findings, &signature, label, record);
        }
    }
    qc_selection_free(&one);
    free(folder);
    return fault;
}

bool qc_findings_replay(qc_findings *findings, const char *name, qc_record *record,
                        qc_error *error) {
    const uint32_t known = findings->journalled.count;
    const uint32_t number = qc_dictionary_add(&findings->journalled, name);
    if (number > known) {
        findings->unfinished = qc_grow(findings->unfinished, known, sizeof(bool));
    } else if (number == 0 || !findings->unfinished[number - 1]) {
        return true;
    }
    const bool failed = record && qc_status_failed(record->status);
    const size_t fault = failed ? recall_fault(findings, record) : QC_NO_FAULT;
    const bool finished =
        failed ? fault != QC_NO_FAULT
               : record && (record->status == QC_STATUS_PASS || record->status == QC_STATUS_SKIP);
    findings->unfinished[number - 1] = !finished;
    if (!finished) {
        return true;
    }
    if (failed) {
        findings->table.faults[fault].count++;
    }
    findings->device->earlier_seconds += record->seconds;
    return add_to_results(findings, &(qc_request){.name = name}, record,
                          failed && findings->table.faults[fault].known, error);
}

/* ---- The end ---- */

static void note_fault(const qc_findings *findings, const qc_found_fault *fault) {
    qc_error note;
    if (fault->known) {
        qc_error_set(&note, "The known fault %s: %s.", fault->label, fault->title);
    } else {
        qc_error_set(&note, "Fault %s, in " QC_FAULTS_FOLDER "/%s: %s.", fault->label, fault->label,
                     fault->title);
    }
    qc_append(note.text, sizeof note.text, " Cases reduced to it: %zu.", fault->count);
    if (fault->suspected) {
        qc_append(note.text, sizeof note.text,
                  " Others that have all that it needs, and were not reduced: %zu.",
                  fault->suspected);
    }
    const qc_found_fault *alike = qc_fault_table_same_output(&findings->table, fault);
    if (alike && !fault->known) {
        const size_t length = strcspn(fault->output, "\n");
        qc_append(
            note.text, sizeof note.text,
            " It may be a variant of %sfault %s, since the driver printed the same: \"%.*s\".",
            alike->known ? "the known " : "", alike->label,
            length < MAX_QUOTED ? (int)length : MAX_QUOTED, fault->output);
    }
    qc_results_add_note(findings->device->results, note.text);
}

void qc_findings_finish(qc_findings *findings) {
    qc_results *results = findings->device->results;
    results->header.selection = findings->names;
    for (size_t i = 0; i < findings->table.count; i++) {
        const qc_found_fault *fault = &findings->table.faults[i];
        if (fault->count || fault->suspected) {
            note_fault(findings, fault);
        }
    }
    qc_error note;
    if (findings->unexplained) {
        qc_error_set(&note,
                     "Failures that were not reduced, and are none of these faults: %zu. `shrink` "
                     "reduces one, and --resume all.",
                     findings->unexplained);
        qc_results_add_note(results, note.text);
    }
    if (findings->left_out) {
        qc_error_set(&note,
                     "Further cases that passed or were skipped, which the reports leave out: %zu.",
                     findings->left_out);
        qc_results_add_note(results, note.text);
    }
}

void qc_findings_free(qc_findings *findings) {
    qc_fault_table_free(&findings->table);
    qc_dictionary_free(&findings->recorded);
    qc_dictionary_free(&findings->journalled);
    free(findings->unfinished);
}
