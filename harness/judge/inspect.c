/* The checks on what came back from a run, in the order that finds the cause soonest. */
#include "harness/judge/compare.h"
#include "harness/judge/trial.h"
#include "harness/judge/trial_state.h"
#include "util/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* An im2col that a conv shows counts as a stage of its own. */
static uint32_t steps_before(const qc_case *built, uint32_t stage) {
    uint32_t steps = 0;
    for (uint32_t index = 0; index < stage; index++) {
        steps += built->stages[index].columns ? 2 : 1;
    }
    return steps;
}

static qc_mismatch *open_mismatch(qc_trial *trial, qc_mismatch_kind kind, uint32_t stage,
                                  const qc_tensor *tensor) {
    const qc_case *built = &trial->built;
    const bool columns = tensor->role == QC_ROLE_SCRATCH;
    qc_mismatch *mismatch = trial->mismatch = &trial->mismatch_room;
    memset(mismatch, 0, sizeof *mismatch);
    trial->shown_stage = stage;
    mismatch->kind = kind;
    mismatch->stage = steps_before(built, stage + 1) - columns;
    mismatch->stages = steps_before(built, built->stage_count);
    (void)snprintf(mismatch->op, sizeof mismatch->op, "%s",
                   columns ? qc_ref_im2col.name : qc_op_name(built->stages[stage].kernel->op));
    (void)snprintf(mismatch->tensor, sizeof mismatch->tensor, "%s", built->labels[tensor->index]);
    return mismatch;
}

/* The case has failed whatever its cause, and a second try might hide that. */
static void note_short_diagnosis(qc_trial *trial) {
    qc_append(trial->reason.text, sizeof trial->reason.text,
              " (the host ran out of memory while looking for the cause)");
}

static void report_values(qc_trial *trial, uint32_t stage, const qc_comparison *comparison) {
    const qc_tensor *output = comparison->stage->output;
    qc_mismatch *mismatch = open_mismatch(trial, QC_MISMATCH_VALUES, stage, output);
    qc_mismatch_summarize(comparison, mismatch);
    const bool diagnosed = qc_patterns_find(comparison, mismatch);

    const qc_wrong_element element = mismatch->values.first[0];
    const size_t plane = (size_t)element.at[0] * output->c + element.at[1];
    const qc_answers answers =
        qc_answers_at(comparison, (plane * output->h + element.at[2]) * output->w + element.at[3]);
    char accepted[128] = "";
    for (uint32_t index = 0; index < answers.count; index++) {
        const qc_interval interval = answers.intervals[index];
        qc_append(accepted, sizeof accepted, "%s%.10g", index ? " or " : "", interval.low);
        if (interval.high != interval.low) {
            qc_append(accepted, sizeof accepted, " to %.10g", interval.high);
        }
    }
    qc_message_set(&trial->reason,
                   "%zu of %zu elements of the %s are wrong; [%u, %u, %u, %u] is %.10g, not %s",
                   (size_t)mismatch->wrong, qc_tensor_elements(output),
                   trial->built.labels[output->index], element.at[0], element.at[1], element.at[2],
                   element.at[3], element.actual, accepted);
    if (!diagnosed) {
        note_short_diagnosis(trial);
    }
}

typedef enum columns_verdict { COLUMNS_RIGHT, COLUMNS_WRONG, COLUMNS_UNKNOWN } columns_verdict;

/* Reports the conv's im2col instead of its output, if that is wrong already. */
static columns_verdict report_columns(qc_trial *trial, uint32_t index) {
    const qc_stage stage = qc_columns_stage(&trial->built.stages[index]);
    void *actual = malloc(qc_values_bytes(stage.output));
    qc_comparison comparison = {.stage = &stage, .values = trial->built.values, .actual = actual};
    columns_verdict verdict = COLUMNS_UNKNOWN;
    if (actual && qc_range_allocate(&stage, &comparison.range) &&
        qc_ref_predict(&stage, trial->built.values, comparison.range)) {
        qc_layout_unpack(stage.output, stage.output->data, actual);
        verdict = qc_count_wrong(&comparison) > 0 ? COLUMNS_WRONG : COLUMNS_RIGHT;
    }
    if (verdict == COLUMNS_WRONG) {
        report_values(trial, index, &comparison);
    }
    qc_range_free(comparison.range);
    free(actual);
    return verdict;
}

static const char *step_name(const qc_stage *stage) {
    if (qc_stage_is_early_step(stage)) {
        return stage->output == stage->output_scales ? "choice of scales" : "choice of zero points";
    }
    return stage->columns ? "GEMM" : qc_op_name(stage->kernel->op);
}

static void report_stage(qc_trial *trial, uint32_t index, const qc_comparison *comparison) {
    const qc_case *built = &trial->built;
    const columns_verdict columns =
        comparison->stage->columns ? report_columns(trial, index) : COLUMNS_RIGHT;
    const bool in_columns = columns == COLUMNS_WRONG;
    if (!in_columns) {
        report_values(trial, index, comparison);
    }
    if (columns == COLUMNS_UNKNOWN) {
        note_short_diagnosis(trial);
        return;
    }
    const uint32_t steps = steps_before(built, built->stage_count);
    if (steps > 1) {
        qc_mismatch_add_pattern(trial->mismatch, QC_PATTERN_FIRST_STAGE,
                                "The first wrong stage is %u of %u, the %s.",
                                steps_before(built, index + 1) - in_columns, steps,
                                in_columns ? "im2col" : step_name(comparison->stage));
    }
}

/* A stage is judged from the inputs that it really had. False means out of memory. */
static bool adopt_output(qc_trial *trial, uint32_t index) {
    qc_case *built = &trial->built;
    const qc_tensor *output = built->stages[index].output;
    if (index + 1 == built->stage_count ||
        memcmp(built->values[output->index], trial->buffers.actual[index],
               qc_values_bytes(output)) == 0) {
        return true;
    }
    memcpy(built->values[output->index], trial->buffers.actual[index], qc_values_bytes(output));
    for (uint32_t later = index + 1; later < built->stage_count; later++) {
        if (!qc_ref_predict(&built->stages[later], built->values, built->ranges[later])) {
            return false;
        }
    }
    return true;
}

/* False means out of memory. */
static bool inspect_values(qc_trial *trial) {
    const qc_case *built = &trial->built;
    for (uint32_t index = 0; index < built->stage_count && !trial->mismatch; index++) {
        const qc_stage *stage = &built->stages[index];
        const qc_comparison comparison = {stage, built->values, built->ranges[index],
                                          trial->buffers.actual[index]};
        qc_layout_unpack(stage->output, stage->output->data, trial->buffers.actual[index]);
        if (qc_count_wrong(&comparison) > 0) {
            report_stage(trial, index, &comparison);
        } else if (!adopt_output(trial, index)) {
            return false;
        }
    }
    return true;
}

/* Damage leads the patterns of a mismatch that is there already: it may be what caused it. */
static bool report_damage(qc_trial *trial, const qc_tensor *tensor, qc_damage damage,
                          qc_pattern_id id, const char *what) {
    if (damage.bytes == 0) {
        return false;
    }
    char text[160];
    (void)snprintf(text, sizeof text, "%zu bytes %s the %s, the first at offset %" PRId64,
                   damage.bytes, what, trial->built.labels[tensor->index], damage.first_offset);
    if (!trial->mismatch) {
        open_mismatch(trial, QC_MISMATCH_BYTES, qc_case_stage_of(&trial->built, tensor), tensor);
        trial->mismatch->wrong = damage.bytes;
        trial->mismatch->first_offset = damage.first_offset;
        qc_message_set(&trial->reason, "%s", text);
    }
    qc_mismatch *mismatch = trial->mismatch;
    qc_mismatch_add_pattern(mismatch, id, "%s.", text);
    const qc_pattern added = mismatch->patterns[mismatch->pattern_count - 1];
    memmove(mismatch->patterns + 1, mismatch->patterns,
            (mismatch->pattern_count - 1) * sizeof added);
    mismatch->patterns[0] = added;
    return true;
}

static bool inspect_buffer(qc_trial *trial, const qc_guarded *buffer) {
    const qc_tensor *tensor = buffer->tensor;
    return report_damage(trial, tensor, qc_guarded_check_before(buffer), QC_PATTERN_OUT_OF_BOUNDS,
                         "were written before") ||
           report_damage(trial, tensor, qc_guarded_check_after(buffer), QC_PATTERN_OUT_OF_BOUNDS,
                         "were written past") ||
           (qc_tensor_is_read_only(tensor) &&
            report_damage(trial, tensor,
                          qc_guarded_check_unchanged(buffer, trial->built.values[tensor->index]),
                          QC_PATTERN_INPUT_CHANGED, "were changed in"));
}

bool qc_trial_inspect(qc_trial *trial) {
    const qc_case *built = &trial->built;
    const bool judged = inspect_values(trial);
    for (uint32_t index = 0; index < built->tensor_count; index++) {
        if (inspect_buffer(trial, &trial->buffers.guarded[index])) {
            break;
        }
    }
    for (uint32_t index = 0; index < built->stage_count && !trial->mismatch; index++) {
        const qc_stage *stage = &built->stages[index];
        if (stage->kernel->flags & QC_KERNEL_ZERO_PADDING) {
            const qc_guarded *buffer = &trial->buffers.guarded[stage->output->index];
            report_damage(trial, stage->output, qc_guarded_check_zero_padding(buffer),
                          QC_PATTERN_PADDING, "are not 0 in the padding lanes of");
        }
    }
    if (!judged && !trial->mismatch) {
        trial->outcome = QC_OUT_OF_MEMORY;
        qc_message_set(&trial->reason, "the host ran out of memory for the case's reference");
    }
    return judged && !trial->mismatch;
}

bool qc_trial_check_steady(qc_trial *trial, uint32_t run) {
    const qc_case *built = &trial->built;
    uint64_t digest = 0;
    for (uint32_t stage = 0; stage < built->stage_count; stage++) {
        const uint8_t *bytes = trial->buffers.actual[stage];
        for (size_t at = 0; at < qc_values_bytes(built->stages[stage].output); at++) {
            digest = qc_hash_number(digest, bytes[at]);
        }
    }
    if (run == 0 || digest == trial->first_digest) {
        trial->first_digest = digest;
        return true;
    }
    qc_message_set(&trial->reason,
                   "every result is an accepted one, but the results differ from the first run's");
    const uint32_t last = built->stage_count - 1;
    qc_mismatch_add_pattern(
        open_mismatch(trial, QC_MISMATCH_UNSTEADY, last, built->stages[last].output),
        QC_PATTERN_UNSTEADY, "The same job on the same data gave different results.");
    return false;
}
