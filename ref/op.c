#include "ref/op.h"

#include "ref/floats.h"
#include "ref/matrices.h"

#include <stdlib.h>

/* A switch with no default, so that the compiler refuses it when an op is missing. */
#pragma GCC diagnostic error "-Wswitch"
const qc_ref_op *qc_ref_op_of(qc_op op) {
    switch (op) {
    case QC_OP_PACK:
        return &qc_ref_pack;
    case QC_OP_UNPACK:
        return &qc_ref_unpack;
    case QC_OP_REPACK:
        return &qc_ref_repack;
    case QC_OP_PREPACK:
        return &qc_ref_prepack;
    case QC_OP_QUANTIZE:
        return &qc_ref_quantize;
    case QC_OP_DEQUANTIZE:
        return &qc_ref_dequantize;
    case QC_OP_IM2COL:
        return &qc_ref_im2col;
    case QC_OP_CONV:
        return &qc_ref_conv;
    case QC_OP_DECONV:
        return &qc_ref_deconv;
    case QC_OP_FCONV:
        return &qc_ref_float_conv;
    case QC_OP_ADD:
        return &qc_ref_add;
    case QC_OP_PROGRAM:
        return &qc_ref_program;
    case QC_OP_PROBE:
        return &qc_ref_probe;
    case QC_OP_LINEAR:
        return &qc_ref_linear;
    case QC_OP_DYNQUANT:
        return &qc_ref_dynquant;
    case QC_OP_PACK4:
        return &qc_ref_pack4;
    }
    return NULL;
}

const char *qc_op_name(qc_op op) {
    return qc_ref_op_of(op)->name;
}

bool qc_op_is_transposed(qc_op op) {
    return qc_ref_op_of(op)->is_transposed;
}

bool qc_stage_uses(const qc_stage *stage, qc_op_use use) {
    const uint32_t unused = stage->schemes & (QC_FLOAT_INPUTS | QC_INPUT_SCALES)
                                ? QC_USES_INPUT_SCALE | QC_USES_INPUT_ZERO_POINT
                                : 0;
    return (qc_ref_op_of(stage->kernel->op)->uses & ~unused & use) != 0;
}

bool qc_stage_is_linear(const qc_stage *stage) {
    return stage->weights && qc_ref_op_of(stage->kernel->op)->has_rows;
}

bool qc_stage_quantizes(const qc_stage *stage) {
    return qc_type_is_code(stage->output->type) && qc_stage_uses(stage, QC_USES_QUANTIZER);
}

qc_interval qc_stage_bounds(const qc_stage *stage) {
    if (stage->schemes & QC_SCHEME_CLAMP) {
        return (qc_interval){stage->output_min, stage->output_max};
    }
    const qc_type type = stage->output->type;
    return (qc_interval){stage->schemes & QC_SCHEME_SYMMETRIC ? -INT8_MAX : qc_type_least(type),
                         qc_type_most(type)};
}

bool qc_always_one_answer(const qc_stage *stage) {
    (void)stage;
    return true;
}

static bool has_one_answer(const qc_stage *stage) {
    const qc_ref_op *op = qc_ref_op_of(stage->kernel->op);
    return op->has_one_answer && op->has_one_answer(stage);
}

bool qc_range_allocate(const qc_stage *stage, qc_range *range) {
    const size_t bytes = qc_values_bytes(stage->output);
    range->lowest = malloc(bytes);
    range->highest = has_one_answer(stage) ? range->lowest : malloc(bytes);
    return range->lowest && range->highest;
}

size_t qc_range_bytes(const qc_stage *stage) {
    return qc_values_bytes(stage->output) * (has_one_answer(stage) ? 1 : 2);
}

size_t qc_ref_scratch_bytes(const qc_stage *stage) {
    const qc_ref_op *op = qc_ref_op_of(stage->kernel->op);
    return op->scratch_bytes ? op->scratch_bytes(stage) : 0;
}

bool qc_ref_predict(const qc_stage *stage, void *const *values, qc_range range) {
    return qc_ref_op_of(stage->kernel->op)->predict(stage, values, range);
}

qc_answers qc_ref_answers(const qc_stage *stage, void *const *values, qc_range range,
                          size_t index) {
    const qc_type type = stage->output->type;
    const qc_interval whole = {qc_value_at(type, range.lowest, index),
                               qc_value_at(type, range.highest, index)};
    qc_answers answers = {0};
    if (qc_type_is_code(type) && whole.high - whole.low > 1 &&
        qc_ref_op_of(stage->kernel->op)->split) {
        qc_ref_op_of(stage->kernel->op)->split(stage, values, index, &answers);
    }
    if (answers.count == 0) {
        answers.intervals[answers.count++] = whole;
    }
    if (qc_type_is_float(type) && !qc_interval_holds(whole, 0) &&
        (qc_float_is_tiny(whole.low, type) || qc_float_is_tiny(whole.high, type))) {
        qc_answers_add(&answers, type, (qc_interval){0, 0});
    }
    return answers;
}

qc_stage qc_columns_stage(const qc_stage *conv) {
    static const qc_kernel im2col = {.op = QC_OP_IM2COL};
    qc_stage stage = *conv;
    stage.kernel = &im2col;
    stage.output = conv->columns;
    stage.relu = false;
    stage.schemes = 0;
    return stage;
}
