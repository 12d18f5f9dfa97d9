/* One device, on which experiments run until a deadline. */
#ifndef QC_HARNESS_EXPLAIN_LAB_H
#define QC_HARNESS_EXPLAIN_LAB_H

#include "harness/session/session.h"
#include "reports/triage/symptom.h"

/* Start with the first three members, and zeros. */
typedef struct qc_lab {
    const qc_session *session;
    qc_pool *pool;
    double deadline; /* on qc_now's clock */

    uint32_t repeat;    /* executions of each case, where more than the run's are wanted */
    bool expects_hangs; /* so it waits only a short while for a case */
    size_t runs;
    bool ran_out_of_time; /* for some experiment that was wanted */
    bool refused;         /* a worker refused a task, and `error` says why; nothing runs any more */
    qc_error error;

    qc_dictionary keys;
    qc_symptom *symptoms; /* by their number in `keys`, less one */
} qc_lab;

/* False past the deadline, and after an interruption or a refusal. */
bool qc_lab_has_time(qc_lab *lab);

/* Gives each request a new record, which is Missing where there was no time for it. */
void qc_lab_run(qc_lab *lab, const qc_request *requests, size_t count, uint64_t seed,
                qc_record *records);

/* A number from 1, equal for failures that are alike. Damage outside the output, which the first
 * pattern tells, is a symptom of its own. */
uint32_t qc_lab_number(qc_lab *lab, const qc_symptom *symptom, qc_pattern_id first_pattern);

/* The same for a record; 0 where it did not fail. */
uint32_t qc_lab_number_of(qc_lab *lab, const qc_record *record);

static inline const qc_symptom *qc_lab_symptom(const qc_lab *lab, uint32_t number) {
    return &lab->symptoms[number - 1];
}

/* Leaves the pool. */
void qc_lab_free(qc_lab *lab);

#endif
