/* How a case failed, apart from which case it was. Failures with different symptoms never share a
 * group. This only sorts failures, and no verdict depends on it. */
#ifndef QC_REPORTS_TRIAGE_SYMPTOM_H
#define QC_REPORTS_TRIAGE_SYMPTOM_H

#include "reports/results/table.h"

#define QC_SYMPTOM_CAPACITY 640

typedef struct qc_symptom {
    qc_status status; /* Fail, Crash or Timeout: for a Flake, what it did at first */
    bool unsteady;    /* it passed on a rerun, or fails only after another case */
    bool in_run;      /* it came while the case was executed, not while it was prepared */
    /* What a crash, a hang or a reported error said; "" for wrong results. */
    char message[QC_SYMPTOM_CAPACITY];
    /* Equal for the same status, phase and message, whatever numbers the message quotes. */
    char key[QC_SYMPTOM_CAPACITY];
} qc_symptom;

/* Of a record or a row that failed. */
qc_symptom qc_record_symptom(const qc_record *record);
qc_symptom qc_row_symptom(const qc_table *table, const qc_row *row);

static inline bool qc_symptom_is_wrong_results(const qc_symptom *symptom) {
    return symptom->status == QC_STATUS_FAIL && !*symptom->message;
}

/* "Crashes", "Timeouts", "Reported errors" or "Wrong results". */
const char *qc_symptom_words(const qc_symptom *symptom);

#endif
