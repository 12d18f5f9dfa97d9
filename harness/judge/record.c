/* What a trial adds to its case's record. */
#include "harness/judge/state.h"

#include <math.h>
#include <string.h>

const char *qc_skip_kind_of(qc_outcome outcome) {
    switch (outcome) {
    case QC_SKIP_FEATURE:
        return "feature";
    case QC_SKIP_LIMIT:
        return "limit";
    case QC_SKIP_DECLINED:
        return "declined";
    case QC_SKIP_NOT_BUILT:
        return "not built";
    default:
        return NULL;
    }
}

static const char *status_of(const qc_trial *trial) {
    if (trial->outcome == QC_OK) {
        return trial->mismatch ? "Fail" : "Pass";
    }
    if (qc_skip_kind_of(trial->outcome)) {
        return "Skip";
    }
    return trial->outcome == QC_INVALID ? "Fail" : "Crash";
}

static double to_four_places(double share) {
    return round(share * 1e4) / 1e4;
}

/* A backend's text may be any bytes; the supervisor makes it valid UTF-8 before it is stored. */
static void set_text(json_t *record, const char *key, const char *text, size_t capacity) {
    if (text) {
        json_object_set_new(record, key, json_stringn_nocheck(text, strnlen(text, capacity)));
    }
}

json_t *qc_trial_record(const qc_trial *trial) {
    const qc_backend *backend = trial->subject.backend;
    const char *skip = qc_skip_kind_of(trial->outcome);
    const bool troubled = trial->outcome != QC_OK && !skip;
    json_t *record =
        json_pack("{s:s, s:s*, s:s*, s:O*}", "status", status_of(trial), "skip_kind", skip, "phase",
                  troubled ? trial->phase : NULL, "mismatch", trial->mismatch);
    if (trial->outcome != QC_OK || trial->mismatch) {
        set_text(record, "reason", trial->reason.text, sizeof trial->reason.text);
    }
    if (trial->is_prepared && trial->outcome != QC_ERROR && backend->chosen_kernel) {
        set_text(record, "chosen_kernel", backend->chosen_kernel(trial->prepared),
                 QC_NAME_CAPACITY);
    }
    if (trial->predicted && !skip) {
        const qc_proof *proof = &trial->proof;
        json_object_set_new(record, "proof",
                            json_pack("{s:f, s:f, s:f, s:o*}", "saturated",
                                      to_four_places(proof->saturated), "constant",
                                      to_four_places(proof->constant), "two_answers",
                                      to_four_places(proof->two_answers), "weak",
                                      proof->weak ? json_true() : NULL));
    }
    return record;
}
