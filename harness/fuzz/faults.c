#include "harness/fuzz/faults.h"

#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

static void add_signature(qc_fault_table *table, const qc_fault_signature *signature,
                          size_t owner) {
    const size_t count = table->signature_count++;
    table->signatures = qc_grow(table->signatures, count, sizeof *signature);
    table->owners = qc_grow(table->owners, count, sizeof owner);
    table->signatures[count] = *signature;
    table->owners[count] = owner;
}

size_t qc_fault_table_add(qc_fault_table *table, const qc_fault_signature *signature,
                          const char *label, const char *title, const qc_record *record,
                          bool known) {
    const qc_status status = record->status;
    const bool dies = status == QC_STATUS_CRASH || status == QC_STATUS_TIMEOUT;
    table->faults = qc_grow(table->faults, table->count, sizeof *table->faults);
    table->faults[table->count] =
        (qc_found_fault){.label = qc_duplicate(label),
                         .title = qc_duplicate(title),
                         .signature = *signature,
                         .status = status,
                         .output = dies ? qc_duplicate(record->output) : NULL,
                         .known = known};
    if (qc_status_failed(status)) {
        add_signature(table, signature, table->count);
    }
    return table->count++;
}

static bool fails_so(const qc_fault_table *table, size_t signature, qc_status status) {
    const qc_status own = table->faults[table->owners[signature]].status;
    return (own == QC_STATUS_FLAKE ? QC_STATUS_FAIL : own) ==
           (status == QC_STATUS_FLAKE ? QC_STATUS_FAIL : status);
}

/* A known fault that passed its one trial, as an unsteady one may. */
static size_t find_passed(const qc_fault_table *table, const qc_fault_signature *reduced) {
    for (size_t i = 0; i < table->count; i++) {
        const qc_found_fault *fault = &table->faults[i];
        if (fault->status == QC_STATUS_PASS && strcmp(fault->signature.key, reduced->key) == 0) {
            return i;
        }
    }
    return QC_NO_FAULT;
}

size_t qc_fault_table_cover(const qc_fault_table *table, const qc_fault_signature *reduced,
                            qc_status status) {
    /* The one that explains the most of it. */
    size_t best = QC_NO_FAULT;
    for (size_t i = 0; i < table->signature_count; i++) {
        const qc_fault_signature *signature = &table->signatures[i];
        if (fails_so(table, i, status) && qc_signature_covers(signature, reduced) &&
            (best == QC_NO_FAULT || signature->trait_count > table->signatures[best].trait_count)) {
            best = i;
        }
    }
    return best == QC_NO_FAULT ? QC_NO_FAULT : table->owners[best];
}

size_t qc_fault_table_match(qc_fault_table *table, const qc_fault_signature *reduced,
                            qc_status status, bool unsteady) {
    const size_t covering = qc_fault_table_cover(table, reduced, status);
    if (covering != QC_NO_FAULT) {
        return covering;
    }
    /* An earlier reduction may be the one that stopped short. A listed fault gets no such benefit
     * of the doubt, since it would excuse the new one. */
    for (size_t i = 0; i < table->signature_count; i++) {
        const size_t owner = table->owners[i];
        if (!table->faults[owner].known && fails_so(table, i, status) &&
            qc_signature_covers(reduced, &table->signatures[i])) {
            add_signature(table, reduced, owner);
            return owner;
        }
    }
    return unsteady ? find_passed(table, reduced) : QC_NO_FAULT;
}

size_t qc_fault_table_suspect(const qc_fault_table *table, size_t first, const qc_spec *spec,
                              qc_status status) {
    for (size_t i = first; i < table->signature_count; i++) {
        if (fails_so(table, i, status) && qc_spec_may_show(spec, &table->signatures[i])) {
            return table->owners[i];
        }
    }
    return QC_NO_FAULT;
}

const qc_found_fault *qc_fault_table_same_output(const qc_fault_table *table,
                                                 const qc_found_fault *fault) {
    for (const qc_found_fault *other = table->faults; fault->output && other < fault; other++) {
        if (other->output && other->status == fault->status &&
            strcmp(other->output, fault->output) == 0) {
            return other;
        }
    }
    return NULL;
}

size_t qc_fault_table_find(const qc_fault_table *table, const char *label) {
    for (size_t i = 0; i < table->count; i++) {
        if (strcmp(table->faults[i].label, label) == 0) {
            return i;
        }
    }
    return QC_NO_FAULT;
}

void qc_fault_table_free(qc_fault_table *table) {
    for (size_t i = 0; i < table->count; i++) {
        free(table->faults[i].label);
        free(table->faults[i].title);
        free(table->faults[i].output);
    }
    free(table->faults);
    free(table->signatures);
    free(table->owners);
    *table = (qc_fault_table){0};
}
