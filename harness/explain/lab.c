#include "harness/explain/lab.h"

#include "harness/os/signals.h"
#include "util/clock.h"
#include "util/memory.h"

#include <stdlib.h>

/* Each hang costs a whole timeout. One that is not looked for must not pass for a slow compiler. */
#define EXPECTED_HANG_SECONDS 3.0
#define OTHER_HANG_SECONDS 20.0
#define HANG_FACTOR 10.0

typedef struct lab_batch {
    qc_lab *lab;
    qc_record *records;
} lab_batch;

bool qc_lab_has_time(qc_lab *lab) {
    const bool is_late = qc_now() >= lab->deadline;
    lab->ran_out_of_time |= is_late;
    return !lab->refused && !qc_interruption() && !is_late;
}

static bool start_if_in_time(void *user, size_t request) {
    (void)request;
    return qc_lab_has_time(((lab_batch *)user)->lab);
}

static bool keep_record(void *user, size_t request, qc_record *record) {
    lab_batch *batch = user;
    batch->lab->runs++;
    batch->records[request] = *record;
    *record = (qc_record){0};
    return true;
}

void qc_lab_run(qc_lab *lab, const qc_request *requests, size_t count, uint64_t seed,
                qc_record *records) {
    for (size_t i = 0; i < count; i++) {
        records[i] = (qc_record){.status = QC_STATUS_MISSING};
    }
    if (count == 0 || !qc_lab_has_time(lab)) {
        return;
    }
    qc_batch batch = qc_session_batch(lab->session, QC_ACTION_RUN);
    batch.task.seed = seed;
    batch.task.repeat = lab->repeat > batch.task.repeat ? lab->repeat : batch.task.repeat;
    if (batch.timeout_factor > 0) {
        batch.timeout = lab->expects_hangs ? EXPECTED_HANG_SECONDS : OTHER_HANG_SECONDS;
        batch.timeout_factor = HANG_FACTOR * batch.task.repeat;
    }
    batch.requests = requests;
    batch.count = count;
    batch.user = &(lab_batch){lab, records};
    batch.starting = start_if_in_time;
    batch.finished = keep_record;
    lab->refused = qc_runner_run(lab->pool, &batch, &lab->error) == QC_ENDING_REFUSED;
    for (size_t i = 0; i < count; i++) {
        if (!records[i].name) {
            records[i].name = qc_duplicate(requests[i].name);
        }
    }
}

uint32_t qc_lab_number(qc_lab *lab, const qc_symptom *symptom, qc_pattern_id first_pattern) {
    const bool damage = first_pattern == QC_PATTERN_OUT_OF_BOUNDS ||
                        first_pattern == QC_PATTERN_INPUT_CHANGED ||
                        first_pattern == QC_PATTERN_PADDING;
    char *key = qc_format("%s %s", damage ? qc_pattern_name(first_pattern) : "", symptom->key);
    const uint32_t known = lab->keys.count;
    const uint32_t number = qc_dictionary_add(&lab->keys, key);
    if (number > known) {
        lab->symptoms = qc_grow(lab->symptoms, known, sizeof *symptom);
        lab->symptoms[known] = *symptom;
    }
    free(key);
    return number;
}

uint32_t qc_lab_number_of(qc_lab *lab, const qc_record *record) {
    if (!qc_status_failed(record->status)) {
        return 0;
    }
    const qc_symptom symptom = qc_record_symptom(record);
    return qc_lab_number(lab, &symptom,
                         record->mismatch ? record->mismatch->patterns[0].id : QC_PATTERN_NONE);
}

void qc_lab_free(qc_lab *lab) {
    qc_dictionary_free(&lab->keys);
    free(lab->symptoms);
}
