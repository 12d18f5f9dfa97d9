/* What a trial adds to its case's record. */
#include "harness/judge/state.h"
#include "harness/judge/trial.h"
#include "util/memory.h"

#define NO_REASON "the backend did not say"

qc_skip_kind qc_skip_kind_of(qc_outcome outcome) {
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

static qc_status status_of(const qc_trial *trial) {
    if (trial->outcome == QC_OK) {
        return trial->mismatch ? QC_STATUS_FAIL : QC_STATUS_PASS;
    }
    if (qc_skip_kind_of(trial->outcome)) {
        return QC_STATUS_SKIP;
    }
    return trial->outcome == QC_INVALID ? QC_STATUS_FAIL : QC_STATUS_CRASH;
}

/* A backend's text may be empty, or lack its terminator. */
static char *backend_text(const char *text, size_t capacity) {
    return text ? qc_format("%.*s", (int)capacity, *text ? text : NO_REASON) : NULL;
}

qc_record qc_trial_record(const qc_trial *trial) {
    const qc_backend *backend = trial->subject.backend;
    qc_record record = {.status = status_of(trial),
                        .skip_kind = qc_skip_kind_of(trial->outcome),
                        .mismatch = qc_clone(trial->mismatch, sizeof *trial->mismatch)};
    if (record.status != QC_STATUS_PASS) {
        record.reason = backend_text(trial->reason.text, sizeof trial->reason.text);
    }
    if (record.status != QC_STATUS_SKIP) {
        record.phase = trial->outcome == QC_OK ? QC_PHASE_NONE : trial->phase;
        record.has_proof = trial->predicted;
        record.proof = trial->proof;
    }
    if (trial->is_prepared && trial->outcome != QC_ERROR && backend->chosen_kernel) {
        record.chosen_kernel =
            backend_text(backend->chosen_kernel(trial->prepared), QC_NAME_CAPACITY);
    }
    return record;
}
