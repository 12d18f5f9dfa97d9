/* Dynamic quantization, in three steps: each block's scale, its zero point, and its codes. A step
 * goes by what the device really chose in those before it. docs/linear.md derives the bounds. */
#include "ref/columns.h"
#include "ref/floats.h"
#include "ref/matrices.h"
#include "ref/op.h"

#include <math.h>

#define SCALE_UNITS 4
#define QUOTIENT_UNITS 8
/* For a zero point that is added in floats, before the rounding. */
#define SUM_ERROR (2 * UINT8_MAX * QC_ROUNDING_UNIT)

/* A row, or a block of one. */
typedef struct input_block {
    size_t index, first, count;
    const float *inputs;
    qc_type type;
    /* From the least to the greatest of its values and 0, with denormals kept and flushed. */
    qc_interval kept, flushed;
} input_block;

static input_block block_at(const qc_stage *stage, void *const *values, size_t index) {
    const size_t blocks = stage->output_scales->w;
    const size_t start = index % blocks * qc_block_size(stage);
    input_block block = {.index = index,
                         .first = index / blocks * stage->input->w + start,
                         .count = qc_least(qc_block_size(stage), stage->input->w - start),
                         .type = stage->input->type};
    block.inputs = (const float *)values[stage->input->index] + block.first;
    for (size_t at = 0; at < block.count; at++) {
        const double input = block.inputs[at];
        block.kept = (qc_interval){fmin(block.kept.low, input), fmax(block.kept.high, input)};
        if (!qc_float_is_tiny(input, block.type)) {
            block.flushed =
                (qc_interval){fmin(block.flushed.low, input), fmax(block.flushed.high, input)};
        }
    }
    return block;
}

static bool may_be_zeros(const input_block *block) {
    return block->flushed.low == block->flushed.high;
}

static double scale_of(const qc_stage *stage, qc_interval span) {
    return stage->schemes & QC_SCHEME_SYMMETRIC ? fmax(-span.low, span.high) / INT8_MAX
                                                : (span.high - span.low) / UINT8_MAX;
}

static qc_interval scale_bounds(const qc_stage *stage, const input_block *block) {
    /* No scale is better than another for zeros. Backends take 0, an epsilon, 0.1 or 1. */
    if (may_be_zeros(block)) {
        return (qc_interval){0, 1};
    }
    const double error = SCALE_UNITS * QC_ROUNDING_UNIT;
    const float low = qc_float_above(scale_of(stage, block->flushed) * (1 - error), QC_TYPE_F32);
    const float high = qc_float_below(scale_of(stage, block->kept) * (1 + error), QC_TYPE_F32);
    return (qc_interval){qc_float_below(low, stage->output_scales->type),
                         qc_float_above(high, stage->output_scales->type)};
}

/* Those that the later steps may divide by: the stored scale, and where that is fp16, also the fp32
 * scale that it was rounded from. */
static qc_interval used_scales(const qc_stage *stage, void *const *values,
                               const input_block *block) {
    const double stored = qc_value_or(stage->output_scales, values, block->index, 0);
    return stage->output_scales->type == QC_TYPE_F16
               ? (qc_interval){fmin(stored, scale_of(stage, block->flushed)),
                               fmax(stored, scale_of(stage, block->kept))}
               : (qc_interval){stored, stored};
}

/* What `value / scale + start` may be before it is rounded. */
static qc_interval steps_by(double value, double scale, double start) {
    /* Only a block of denormals has values and no scale, and they then lie past either bound. */
    const double quotient = value == 0 ? 0 : fmax(fmin(value / scale, 0x1p30), -0x1p30);
    const double error = QUOTIENT_UNITS * QC_ROUNDING_UNIT * fabs(quotient) + SUM_ERROR;
    return (qc_interval){start + quotient - error, start + quotient + error};
}

static qc_interval hull(qc_interval a, qc_interval b) {
    return (qc_interval){fmin(a.low, b.low), fmax(a.high, b.high)};
}

static qc_interval steps_of(double value, qc_interval scales, double start) {
    return hull(steps_by(value, scales.low, start), steps_by(value, scales.high, start));
}

/* A tie may go either way, since no quotient is exact. */
static qc_interval codes_of(qc_interval steps, qc_interval bounds) {
    return (qc_interval){fmin(fmax(ceil(steps.low - 0.5), bounds.low), bounds.high),
                         fmin(fmax(floor(steps.high + 0.5), bounds.low), bounds.high)};
}

static qc_interval code_bounds(const qc_stage *stage) {
    const bool is_unsigned = (stage->schemes & QC_SCHEME_UINT8) != 0;
    const qc_type type = is_unsigned ? QC_TYPE_U8 : QC_TYPE_I8;
    return (qc_interval){qc_type_least(type) + ((stage->schemes & QC_SCHEME_SYMMETRIC) != 0),
                         qc_type_most(type)};
}

/* It may be worked out from the least value or from the greatest. */
static qc_interval zero_point_steps(qc_interval span, qc_interval scale, qc_interval bounds) {
    return hull(steps_of(-span.low, scale, bounds.low), steps_of(-span.high, scale, bounds.high));
}

static qc_interval zero_point_bounds(const qc_stage *stage, const input_block *block,
                                     qc_interval scale) {
    const qc_interval bounds = code_bounds(stage);
    return may_be_zeros(block) ? bounds
                               : codes_of(hull(zero_point_steps(block->kept, scale, bounds),
                                               zero_point_steps(block->flushed, scale, bounds)),
                                          bounds);
}

static qc_interval input_codes(const qc_stage *stage, void *const *values, const input_block *block,
                               double input) {
    return codes_of(steps_of(input, used_scales(stage, values, block),
                             qc_value_or(stage->output_zero_points, values, block->index, 0)),
                    code_bounds(stage));
}

static void set(const qc_stage *stage, qc_range range, size_t index, qc_interval accepted) {
    qc_value_set(stage->output->type, range.lowest, index, accepted.low);
    qc_value_set(stage->output->type, range.highest, index, accepted.high);
}

static void bound_codes(const qc_stage *stage, void *const *values, const input_block *block,
                        qc_range range) {
    for (size_t at = 0; at < block->count; at++) {
        const double input = block->inputs[at];
        const qc_interval codes = input_codes(stage, values, block, input);
        set(stage, range, block->first + at,
            qc_float_is_tiny(input, block->type) ? hull(codes, input_codes(stage, values, block, 0))
                                                 : codes);
    }
}

static bool predict(const qc_stage *stage, void *const *values, qc_range range) {
    for (size_t index = 0; index < qc_tensor_elements(stage->output_scales); index++) {
        const input_block block = block_at(stage, values, index);
        if (stage->output == stage->output_scales) {
            set(stage, range, index, scale_bounds(stage, &block));
        } else if (stage->output == stage->output_zero_points) {
            set(stage, range, index,
                zero_point_bounds(stage, &block, used_scales(stage, values, &block)));
        } else {
            bound_codes(stage, values, &block, range);
        }
    }
    return true;
}

/* A denormal input is either kept or flushed, and nothing gives the codes between. */
static void split(const qc_stage *stage, void *const *values, size_t index, qc_answers *answers) {
    const size_t width = stage->input->w;
    const float input = ((const float *)values[stage->input->index])[index];
    if (qc_float_is_tiny(input, stage->input->type)) {
        const input_block block = block_at(stage, values,
                                           index / width * stage->output_scales->w +
                                               index % width / qc_block_size(stage));
        qc_answers_add(answers, QC_TYPE_I32, input_codes(stage, values, &block, input));
        qc_answers_add(answers, QC_TYPE_I32, input_codes(stage, values, &block, 0));
    }
}

const qc_ref_op qc_ref_dynquant = {
    .name = "dynquant",
    .predict = predict,
    .split = split,
    .has_rows = true,
};
