/* One case on one open backend: seeded inputs, poisoned outputs, the run, and the verdict on it. */
#ifndef QC_HARNESS_JUDGE_TRIAL_H
#define QC_HARNESS_JUDGE_TRIAL_H

#include "cases/cases.h"
#include "harness/judge/subject.h"
#include "reports/results/record.h"

typedef struct qc_trial qc_trial;

/* Makes the data, works out the accepted ranges, and prepares the backend. Gives a trial to end
 * whatever the outcome; the calls between need QC_OK. */
qc_outcome qc_trial_begin(const qc_subject *subject, const qc_spec *spec, uint64_t seed,
                          qc_trial **trial);

/* Poisons, executes and judges, up to the first run that fails: at least `repeats` times, or more
 * if the case asks for it. True if all passed. */
bool qc_trial_run(qc_trial *trial, uint32_t repeats);

/* After a run that passed, where the backend has `time`: the seconds of one run, as the mean of
 * `runs` in a row. */
bool qc_trial_time(qc_trial *trial, uint32_t runs, double *seconds);

/* In place of any run. QC_SKIP_DECLINED where the backend exports no jobs. */
qc_outcome qc_trial_export(qc_trial *trial, const char *folder, qc_message *message);

/* The backend's last outcome. After QC_ERROR the session must not be used again. QC_OUT_OF_MEMORY
 * may also be the judge's own. */
qc_outcome qc_trial_outcome(const qc_trial *trial);

/* A new record with the status and the reason that a backend's outcome stands for. */
qc_record qc_outcome_record(qc_outcome outcome, const qc_message *message);

/* A new record with what the trial knows: all but the name, facets, description and times. */
qc_record qc_trial_record(const qc_trial *trial);

/* ---- What `dump` writes ---- */

typedef struct qc_trial_array {
    const char *name; /* "input", "expected_lo", "actual" and so on */
    qc_type type;     /* never F16: those values are widened to F32 */
    uint32_t rank;
    uint32_t shape[4];
    const void *values; /* logical, in row-major order */
} qc_trial_array;

typedef bool qc_trial_array_sink(void *user, const qc_trial_array *array);

/* A member of case.json: a text, a real number, or one or more integers. */
typedef struct qc_parameter {
    const char *key;
    const char *text;
    double real;
    int64_t integers[4];
    uint32_t integer_count;
} qc_parameter;

typedef void qc_parameter_sink(void *user, const qc_parameter *parameter);

/* After a run, these three tell of the first wrong stage, or else of the last. The first narrows
 * its ranges, so no run may follow. */
bool qc_trial_arrays(qc_trial *trial, qc_trial_array_sink *sink, void *user);
const qc_tensor *qc_trial_output(const qc_trial *trial);
void qc_trial_parameters(const qc_trial *trial, qc_parameter_sink *sink, void *user);

void qc_trial_end(qc_trial *trial);

#endif
