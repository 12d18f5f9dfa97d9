/* The trial's checks as plain buffers, for a reproducer that has no judge. */
#include "harness/judge/trial.h"
#include "harness/judge/trial_state.h"
#include "ref/floats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Fills a tensor's data with the value that leaves that side of a range open. */
static void open_side(const qc_tensor *tensor, bool high, uint8_t *data) {
    const int8_t code = high ? INT8_MAX : INT8_MIN;
    const uint8_t unsigned_code = high ? UINT8_MAX : 0;
    const int32_t word = high ? INT32_MAX : INT32_MIN;
    const uint16_t half = qc_half_from_float(NAN);
    const float single = NAN;
    const void *const by_type[] = {[QC_TYPE_I8] = &code,
                                   [QC_TYPE_U8] = &unsigned_code,
                                   [QC_TYPE_I32] = &word,
                                   [QC_TYPE_F16] = &half,
                                   [QC_TYPE_F32] = &single};
    const size_t size = qc_type_bytes(tensor->type);
    for (size_t at = 0; at < tensor->bytes; at += size) {
        memcpy(data + at, by_type[tensor->type], size);
    }
}

/* The guard bands as they are, and the data open on that side. Padding that must be 0 is 0. */
static uint8_t *make_side(const qc_case *built, const qc_guarded *buffer, bool high) {
    const qc_tensor *tensor = buffer->tensor;
    uint8_t *block = malloc(qc_guarded_bytes(tensor));
    if (!block) {
        return NULL;
    }
    uint8_t *data = block + tensor->guard_bytes;
    memcpy(block, buffer->block, qc_guarded_bytes(tensor));
    open_side(tensor, high, data);
    if (tensor->role == QC_ROLE_OUTPUT) {
        const uint32_t stage = qc_case_stage_of(built, tensor);
        if (built->stages[stage].kernel->flags & QC_KERNEL_ZERO_PADDING) {
            memset(data, 0, qc_layout_slots(tensor) * qc_type_bytes(tensor->type));
        }
        qc_layout_pack(tensor, high ? built->ranges[stage].highest : built->ranges[stage].lowest,
                       data);
    }
    return block;
}

/* Counted from the start of the leading guard band. */
static size_t slot_of(const qc_tensor *tensor, size_t index) {
    const size_t row = index / tensor->w;
    const size_t plane = row / tensor->h;
    return tensor->guard_bytes / qc_type_bytes(tensor->type) +
           qc_layout_offset(tensor, plane / tensor->c, plane % tensor->c, row % tensor->h,
                            index % tensor->w);
}

/* Widens the two sides to a 0 that is accepted outside a range, and counts the gaps. Writes them
 * too unless `gaps` is NULL. */
static size_t find_gaps(const qc_case *built, const qc_expectation *expectation, qc_gap *gaps) {
    const qc_tensor *output = expectation->tensor;
    const uint32_t stage = qc_case_stage_of(built, output);
    const qc_range range = built->ranges[stage];
    const size_t size = qc_type_bytes(output->type);
    size_t count = 0;
    for (size_t index = 0; index < qc_tensor_elements(output); index++) {
        const qc_answers answers =
            qc_ref_answers(&built->stages[stage], built->values, range, index);
        const qc_interval *intervals = answers.intervals;
        if (intervals[0].low < qc_value_at(output->type, range.lowest, index)) {
            memset((uint8_t *)expectation->lowest + size * slot_of(output, index), 0, size);
        }
        if (intervals[answers.count - 1].high > qc_value_at(output->type, range.highest, index)) {
            memset((uint8_t *)expectation->highest + size * slot_of(output, index), 0, size);
        }
        for (uint32_t above = 1; above < answers.count; above++, count++) {
            if (gaps) {
                gaps[count] = (qc_gap){slot_of(output, index), intervals[above - 1].high,
                                       intervals[above].low};
            }
        }
    }
    return count;
}

static void widen_range(const qc_tensor *output, qc_range range, qc_range other) {
    for (size_t index = 0; index < qc_tensor_elements(output); index++) {
        const qc_type type = output->type;
        qc_value_set(
            type, range.lowest, index,
            fmin(qc_value_at(type, range.lowest, index), qc_value_at(type, other.lowest, index)));
        qc_value_set(
            type, range.highest, index,
            fmax(qc_value_at(type, range.highest, index), qc_value_at(type, other.highest, index)));
    }
}

static bool has_only_steps(const qc_case *built) {
    return built->stages[built->stage_count - 1].output_scales != NULL;
}

/* No scale has one right value, so a reproducer that held a dynquant to one choice would hardly
 * ever check its codes. Each step's range is widened to hold for any choice in the steps before.
 * Results move one way with each choice, so the ends of those ranges suffice. */
static bool allow_every_choice(qc_case *built) {
    bool good = true;
    for (uint32_t step = 1; good && step < built->stage_count; step++) {
        const qc_stage *stage = &built->stages[step];
        qc_range other = {0};
        good = qc_range_allocate(stage, &other);
        for (uint32_t ends = 0; good && ends < QC_BIT(step); ends++) {
            for (uint32_t earlier = 0; earlier < step; earlier++) {
                const qc_tensor *chosen = built->stages[earlier].output;
                const qc_range range = built->ranges[earlier];
                memcpy(built->values[chosen->index],
                       ends & QC_BIT(earlier) ? range.highest : range.lowest,
                       qc_values_bytes(chosen));
            }
            good = qc_ref_predict(stage, built->values, other);
            if (good) {
                widen_range(stage->output, built->ranges[step], other);
            }
        }
        qc_range_free(other);
    }
    return good;
}

/* False means out of memory; free it all the same. */
static bool expect(const qc_case *built, const qc_guarded *buffer, qc_expectation *expectation) {
    const qc_tensor *tensor = buffer->tensor;
    /* Nothing has run yet, so an input's buffer is what it must still hold afterwards. */
    const bool kept = qc_tensor_is_read_only(tensor);
    *expectation = (qc_expectation){
        .struct_size = sizeof *expectation,
        .tensor = tensor,
        .label = built->labels[tensor->index],
        .lowest = kept ? buffer->block : make_side(built, buffer, false),
        .highest = kept ? buffer->block : make_side(built, buffer, true),
        .feeds_later_stages = tensor->role == QC_ROLE_OUTPUT && !has_only_steps(built) &&
                              tensor != built->stages[built->stage_count - 1].output};
    if (!expectation->lowest || !expectation->highest) {
        return false;
    }
    expectation->gap_count = tensor->role == QC_ROLE_OUTPUT && !has_only_steps(built)
                                 ? find_gaps(built, expectation, NULL)
                                 : 0;
    if (expectation->gap_count == 0) {
        return true;
    }
    qc_gap *gaps = malloc(expectation->gap_count * sizeof *gaps);
    expectation->gaps = gaps;
    return gaps && find_gaps(built, expectation, gaps) > 0;
}

static void free_expectation(const qc_expectation *expectation) {
    if (!qc_tensor_is_read_only(expectation->tensor)) {
        free((void *)expectation->lowest);
        free((void *)expectation->highest);
        free((void *)expectation->gaps);
    }
}

qc_outcome qc_trial_export(qc_trial *trial, const char *folder, qc_message *message) {
    const qc_case *built = &trial->built;
    if (!trial->subject.backend->export_job) {
        qc_message_set(message, "the backend cannot write reproducers");
        return QC_SKIP_DECLINED;
    }
    if (built->spec.via.given) {
        qc_message_set(message, "a reproducer cannot hold the run that comes before a resize");
        return QC_SKIP_DECLINED;
    }
    qc_expectation expectations[QC_MAX_TENSORS];
    const qc_expectation *list[QC_MAX_TENSORS + 1] = {0};
    bool allocated = !has_only_steps(built) || allow_every_choice(&trial->built);
    for (uint32_t index = 0; allocated && index < built->tensor_count; index++) {
        allocated = expect(built, &trial->buffers.guarded[index], &expectations[index]);
        list[index] = &expectations[index];
    }
    qc_message_set(message, "the host ran out of memory for the expected values");
    const qc_outcome outcome =
        allocated ? trial->subject.backend->export_job(trial->prepared, list, folder, message)
                  : QC_OUT_OF_MEMORY;
    for (const qc_expectation *const *made = list; *made; made++) {
        free_expectation(*made);
    }
    return outcome;
}
