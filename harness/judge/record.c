/* What a trial adds to its case's record. */
#include "harness/judge/trial.h"
#include "harness/judge/trial_state.h"
#include "util/memory.h"

#define NO_REASON "the backend did not say"

static qc_skip_kind skip_kind_of(qc_outcome outcome) {
    switch (outcome) {
    case QC_SKIP_FEATURE:
        return QC_SKIP_KIND_FEATURE;
    case QC_SKIP_LIMIT:
        return QC_SKIP_KIND_LIMIT;
    case QC_SKIP_DECLINED:
        return QC_SKIP_KIND_DECLINED;
    case QC_SKIP_NOT_BUILT:
        return QC_SKIP_KIND_NOT_BUILT;
    default:
        return QC_SKIP_KIND_NONE;
    }
}

static qc_status status_of(qc_outcome outcome) {
    switch (outcome) {
    case QC_OK:
        return QC_STATUS_PASS;
    case QC_INVALID:
    case QC_UNABLE:
        return QC_STATUS_FAIL;
    case QC_OUT_OF_MEMORY:
        return QC_STATUS_MISSING;
    default:
        return skip_kind_of(outcome) ? QC_STATUS_SKIP : QC_STATUS_CRASH;
    }
}

/* A backend's text may be empty, or lack its terminator. */
static char *backend_text(const char *text, size_t capacity) {
    return text ? qc_format("%.*s", (int)capacity, *text ? text : NO_REASON) : NULL;
}

qc_record qc_outcome_record(qc_outcome outcome, const qc_message *message) {
    return (qc_record){
        .status = status_of(outcome),
        .skip_kind = skip_kind_of(outcome),
        .reason = outcome == QC_OK ? NULL : backend_text(message->text, sizeof message->text)};
}

qc_record qc_trial_record(const qc_trial *trial) {
    const qc_backend *backend = trial->subject.backend;
    const bool wrong = trial->outcome == QC_OK && trial->mismatch;
    qc_record record = qc_outcome_record(wrong ? QC_INVALID : trial->outcome, &trial->reason);
    record.mismatch = wrong ? qc_clone(trial->mismatch, sizeof *trial->mismatch) : NULL;
    if (record.status != QC_STATUS_SKIP) {
        record.phase = trial->outcome == QC_OK ? QC_PHASE_NONE : trial->phase;
        record.has_proof = trial->predicted;
        record.proof = trial->proof;
    }
    if (trial->is_prepared && trial->outcome != QC_ERROR && trial->outcome != QC_OUT_OF_MEMORY &&
        backend->chosen_kernel) {
        record.chosen_kernel =
            backend_text(backend->chosen_kernel(trial->prepared), QC_NAME_CAPACITY);
    }
    return record;
}
