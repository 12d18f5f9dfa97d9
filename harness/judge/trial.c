#include "harness/judge/trial.h"

#include "cases/resize.h"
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

static bool build_other_shapes(qc_trial *trial) {
    qc_spec shapes[QC_MOST_SHAPES];
    const uint32_t count = qc_spec_shapes(&trial->built.spec, shapes) - 1;
    trial->others = count ? calloc(count, sizeof *trial->others) : NULL;
    for (; trial->others && trial->other_count < count; trial->other_count++) {
        qc_case_build(&trial->others[trial->other_count].built, &shapes[trial->other_count]);
    }
    return trial->other_count == count;
}

/* Fills them for the shape that is prepared. */
static bool make_buffers(qc_trial *trial, uint64_t seed) {
    qc_case *built = &trial->built;
    if (!build_other_shapes(trial) ||
        !qc_buffers_create(&trial->buffers, built, trial->others ? &trial->others->built : built,
                           qc_hash_text(seed, trial->name))) {
        return false;
    }
    if (!trial->others) {
        qc_buffers_fill(&trial->buffers, built);
        return true;
    }
    for (uint32_t index = 0; index < trial->other_count; index++) {
        qc_other_shape_adopt(&trial->others[index], built, trial->name);
    }
    return qc_other_shape_fill(trial->others, built, &trial->buffers);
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
    qc_case_problem_make(&trial->made, &trial->built, trial->name);
    return made;
}

static bool is_taken(qc_trial *trial) {
    qc_takes *takes = trial->subject.backend->takes;
    qc_message why = {""};
    bool taken = qc_problem_is_taken(&trial->made.problem, takes, &why);
    for (uint32_t index = 0; taken && index < trial->other_count; index++) {
        taken = qc_problem_is_taken(&trial->others[index].made.problem, takes, &why);
    }
    trial->reason = taken ? trial->reason : why;
    return taken;
}

static qc_outcome resize(qc_trial *trial, const qc_case_problem *to) {
    enter(trial, QC_PHASE_RESIZE);
    const qc_outcome outcome =
        trial->subject.backend->resize(trial->prepared, &to->problem, &trial->reason);
    leave(trial);
    return outcome;
}

static qc_outcome run_other_shape(qc_trial *trial, const qc_other_shape *other) {
    if (!qc_other_shape_fill(other, &trial->built, &trial->buffers)) {
        qc_message_set(&trial->reason, NO_MEMORY);
        return QC_OUT_OF_MEMORY;
    }
    qc_outcome outcome = resize(trial, &other->made);
    if (outcome == QC_OK) {
        enter(trial, QC_PHASE_RUN);
        outcome = trial->subject.backend->execute(trial->prepared, &trial->reason);
        leave(trial);
    }
    return outcome;
}

static qc_outcome resize_to_own_shape(qc_trial *trial) {
    const qc_outcome outcome =
        trial->other_count > 1 ? run_other_shape(trial, &trial->others[1]) : QC_OK;
    if (outcome != QC_OK) {
        return outcome;
    }
    qc_buffers_fill(&trial->buffers, &trial->built);
    return resize(trial, &trial->made);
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
    const qc_case_problem *first = trial->others ? &trial->others->made : &trial->made;
    enter(trial, QC_PHASE_PREPARE);
    const qc_outcome outcome =
        is_taken(trial) ? trial->subject.backend->prepare(trial->subject.session, &first->problem,
                                                          &trial->prepared, &trial->reason)
                        : QC_SKIP_DECLINED;
    leave(trial);
    trial->is_prepared = outcome == QC_OK;
    return trial->is_prepared && trial->others ? resize_to_own_shape(trial) : outcome;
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
        free(trial->others);
        free(trial);
    }
}
