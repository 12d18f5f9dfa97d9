/* The trial's checks as plain buffers, for a reproducer that has no judge. */
#include "harness/judge/state.h"
#include "harness/judge/trial.h"
#include "ref/floats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Fills a tensor's data with the value that leaves that side of a range open. */
static void open_side(const qc_tensor *tensor, bool high, uint8_t *data) {
    const int8_t code = high ? INT8_MAX : INT8_MIN;
    const int32_t word = high ? INT32_MAX : INT32_MIN;
    const uint16_t half = qc_half_from_float(NAN);
    const float single = NAN;
    const void *const by_type[] = {[QC_TYPE_I8] = &code,
                                   [QC_TYPE_I32] = &word,
                                   [QC_TYPE_F16] = &half,
                                   [QC_TYPE_F32] = &single};
    const size_t size = qc_type_bytes(tensor->type);
    for (size_t at = 0; at < tensor->bytes; at += size) {
        memcpy(data + at, by_type[tensor->type], size);
    }
}

/* A plain range cannot say "this denormal, or zero", so it is widened to zero. */
static void allow_flushing(const qc_tensor *output, qc_range range, bool high, uint8_t *data) {
    const size_t size = qc_type_bytes(output->type);
    for (size_t index = 0; index < qc_tensor_elements(output); index++) {
        const float lowest = ((const float *)range.lowest)[index];
        const float highest = ((const float *)range.highest)[index];
        if (qc_range_accepts(output->type, lowest, highest, 0) &&
            (high ? highest < 0 : lowest > 0)) {
            const size_t row = index / output->w;
            const size_t plane = row / output->h;
            memset(data + size * qc_layout_offset(output, plane / output->c, plane % output->c,
                                                  row % output->h, index % output->w),
                   0, size);
        }
    }
}

static void bound_output(const qc_case *built, uint32_t index, bool high, uint8_t *data) {
    const qc_stage *stage = &built->stages[index];
    const qc_tensor *output = stage->output;
    const qc_range range = built->ranges[index];
    if (stage->kernel->flags & QC_KERNEL_ZERO_PADDING) {
        memset(data, 0, qc_layout_slots(output) * qc_type_bytes(output->type));
    }
    qc_layout_pack(output, high ? range.highest : range.lowest, data);
    if (qc_type_is_float(output->type)) {
        allow_flushing(output, range, high, data);
    }
}

/* Nothing has run yet, so an input's buffer is what it must still hold afterwards. */
static uint8_t *make_side(const qc_case *built, const qc_guarded *buffer, bool high) {
    const qc_tensor *tensor = buffer->tensor;
    if (qc_tensor_is_read_only(tensor)) {
        return buffer->block;
    }
    uint8_t *block = malloc(qc_guarded_bytes(tensor));
    if (!block) {
        return NULL;
    }
    memcpy(block, buffer->block, qc_guarded_bytes(tensor));
    open_side(tensor, high, block + tensor->guard_bytes);
    if (tensor->role == QC_ROLE_OUTPUT) {
        bound_output(built, qc_case_stage_of(built, tensor), high, block + tensor->guard_bytes);
    }
    return block;
}

qc_outcome qc_trial_export(qc_trial *trial, const char *folder, qc_message *message) {
    const qc_case *built = &trial->built;
    if (!trial->subject.backend->export_job) {
        qc_message_set(message, "the backend exports no jobs");
        return QC_SKIP_DECLINED;
    }
    qc_expectation expectations[QC_MAX_TENSORS];
    const qc_expectation *list[QC_MAX_TENSORS + 1] = {0};
    bool allocated = true;
    for (uint32_t index = 0; index < built->tensor_count; index++) {
        const qc_tensor *tensor = &built->tensors[index];
        expectations[index] = (qc_expectation){
            .struct_size = sizeof *expectations,
            .tensor = tensor,
            .label = built->labels[index],
            .lowest = make_side(built, &trial->buffers.guarded[index], false),
            .highest = make_side(built, &trial->buffers.guarded[index], true),
            .feeds_later_stages = tensor->role == QC_ROLE_OUTPUT &&
                                  tensor != built->stages[built->stage_count - 1].output};
        allocated &= expectations[index].lowest && expectations[index].highest;
        list[index] = &expectations[index];
    }
    qc_message_set(message, "the host ran out of memory for the expected values");
    const qc_outcome outcome =
        allocated ? trial->subject.backend->export_job(trial->prepared, list, folder, message)
                  : QC_OUT_OF_MEMORY;
    for (uint32_t index = 0; index < built->tensor_count; index++) {
        if (!qc_tensor_is_read_only(&built->tensors[index])) {
            free((void *)expectations[index].lowest);
            free((void *)expectations[index].highest);
        }
    }
    return outcome;
}
