#include "harness/judge/trial.h"

#include "harness/judge/trial_state.h"

#include <stdlib.h>
#include <string.h>

/* The runs of a case with the option `repeat`. */
#define OWN_REPEATS 4

#define NO_MEMORY "the host ran out of memory for the case's tensors"

/* Given in place of a trial that cannot be allocated. */
static qc_trial unallocated;

static void enter(qc_trial *trial, qc_phase phase) {
    trial->phase = phase;
    trial->subject.enter(trial->subject.user, phase);
}

static void leave(const qc_trial *trial) {
    trial->subject.leave(trial->subject.user);
}

static bool make_stage(qc_trial *trial, uint32_t stage, uint64_t seed) {
    enter(trial, QC_PHASE_DATA);
    const bool filled = qc_case_fill(&trial->built, stage, seed);
    leave(trial);
    enter(trial, QC_PHASE_REFERENCE);
    const bool predicted = filled && qc_case_predict(&trial->built, stage);
    leave(trial);
    return predicted;
}

static bool make_buffers(qc_trial *trial, uint64_t seed) {
    qc_case *built = &trial->built;
    for (uint32_t stage = 0; stage < built->stage_count; stage++) {
        trial->stages[stage] = &built->stages[stage];
    }
    for (uint32_t index = 0; index < built->tensor_count; index++) {
        trial->tensors[index] = &built->tensors[index];
    }
    if (!qc_buffers_create(&trial->buffers, built, qc_hash_text(seed, trial->name))) {
        return false;
    }
    qc_buffers_fill(&trial->buffers, built);
    return true;
}

static bool make_problem(qc_trial *trial, uint64_t seed) {
    for (uint32_t stage = 0; stage < trial->built.stage_count; stage++) {
        if (!make_stage(trial, stage, seed)) {
            return false;
        }
    }
    enter(trial, QC_PHASE_POISON);
    trial->proof = qc_proof_measure(&trial->built);
    trial->predicted = true;
    const bool made = make_buffers(trial, seed);
    leave(trial);
    trial->problem = (qc_problem){.struct_size = sizeof trial->problem,
                                  .name = trial->name,
                                  .tensors = trial->tensors,
                                  .tensor_count = trial->built.tensor_count,
                                  .stages = trial->stages,
                                  .stage_count = trial->built.stage_count};
    return made;
}

static qc_outcome prepare(qc_trial *trial, uint64_t seed) {
    qc_error declined;
    if (!qc_spec_supported(&trial->built.spec, &declined)) {
        qc_message_set(&trial->reason, "%.500s", declined.text);
        return QC_SKIP_DECLINED;
    }
    if (!make_problem(trial, seed)) {
        qc_message_set(&trial->reason, NO_MEMORY);
        return QC_OUT_OF_MEMORY;
    }
    enter(trial, QC_PHASE_PREPARE);
    const qc_outcome outcome = trial->subject.backend->prepare(
        trial->subject.session, &trial->problem, &trial->prepared, &trial->reason);
    leave(trial);
    trial->is_prepared = outcome == QC_OK;
    return outcome;
}

qc_outcome qc_trial_begin(const qc_subject *subject, const qc_spec *spec, uint64_t seed,
                          qc_trial **trial) {
    qc_trial *made = calloc(1, sizeof *made);
    if (!made) {
        unallocated = (qc_trial){.subject = *subject,
                                 .outcome = QC_OUT_OF_MEMORY,
                                 .phase = QC_PHASE_DATA,
                                 .reason = {NO_MEMORY}};
        *trial = &unallocated;
        return QC_OUT_OF_MEMORY;
    }
    *trial = made;
    made->subject = *subject;
    qc_spec_print(spec, made->name);
    qc_case_build(&made->built, spec);
    made->shown_stage = made->built.stage_count - 1;
    made->outcome = prepare(made, seed);
    return made->outcome;
}

static bool run_once(qc_trial *trial, uint32_t run) {
    if (run > 0) {
        qc_buffers_fill(&trial->buffers, &trial->built);
    }
    enter(trial, QC_PHASE_RUN);
    trial->outcome = trial->subject.backend->execute(trial->prepared, &trial->reason);
    leave(trial);
    if (trial->outcome != QC_OK) {
        return false;
    }
    enter(trial, QC_PHASE_COMPARISON);
    const bool passed =
        qc_trial_inspect(trial) &&
        (!qc_spec_has(&trial->built.spec, QC_OPTION_REPEAT) || qc_trial_check_steady(trial, run));
    leave(trial);
    return passed;
}

bool qc_trial_run(qc_trial *trial, uint32_t repeats) {
    const uint32_t own = qc_spec_has(&trial->built.spec, QC_OPTION_REPEAT) ? OWN_REPEATS : 1;
    const uint32_t runs = repeats > own ? repeats : own;
    for (uint32_t run = 0; run < runs; run++) {
        if (!run_once(trial, run)) {
            if (run > 0) {
                const qc_message alone = trial->reason;
                qc_message_set(&trial->reason, "run %u of %u: %.480s", run + 1, runs, alone.text);
            }
            return false;
        }
    }
    return true;
}

bool qc_trial_time(qc_trial *trial, uint32_t runs, double *seconds) {
    enter(trial, QC_PHASE_TIMING);
    trial->outcome = trial->subject.backend->time(trial->prepared, runs, seconds, &trial->reason);
    leave(trial);
    if (trial->outcome == QC_OK) {
        *seconds /= runs;
    }
    return trial->outcome == QC_OK;
}

qc_outcome qc_trial_outcome(const qc_trial *trial) {
    return trial->outcome;
}

void qc_trial_end(qc_trial *trial) {
    if (trial->is_prepared) {
        trial->subject.backend->release(trial->prepared);
    }
    if (trial != &unallocated) {
        qc_buffers_free(&trial->buffers, &trial->built);
        qc_case_free(&trial->built);
        free(trial);
    }
}
