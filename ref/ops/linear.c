/* A matrix product by dgemm, a tile at a time. Doubles hold every integer sum exactly, and every
 * float sum with far less error than fp32 has. */
#include "ref/columns.h"
#include "ref/floats.h"
#include "ref/matrices.h"
#include "ref/op.h"
#include "ref/scaling.h"

#include <cblas.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_TILE_EDGE 128
#define LEAST_TILE_EDGE 4
#define OPERAND_VALUES ((size_t)1 << 19)
/* The roundings on one term's way to the result, beside one for each step of the depth. */
#define MORE_ROUNDINGS 16

/* Some rows of one operand. An element's size is the sum of the magnitudes of its parts, since a
 * kernel may multiply a code, a zero point and an offset apart. */
typedef struct operand_tile {
    size_t first, count;
    double *values, *sizes;
    /* Of each row: the greatest power of two that divides all parts of all elements. 0 where one
     * may be flushed. */
    double quanta[MOST_TILE_EDGE];
} operand_tile;

typedef struct linear_work {
    const qc_stage *stage;
    void *const *values;
    bool floats; /* otherwise it has a conv's arithmetic, and the operands are left unscaled */
    size_t depth;
    double tolerance; /* of a sum, relative to its size */
    operand_tile inputs, weights;
    double *sums, *sizes; /* a row for each output */
} linear_work;

static double quantum_of(double value) {
    int exponent = 0;
    const uint64_t digits = (uint64_t)ldexp(frexp(fabs(value), &exponent), DBL_MANT_DIG);
    return digits == 0 ? INFINITY : ldexp((double)(digits & -digits), exponent - DBL_MANT_DIG);
}

/* A denormal may count as 0, so it gets a size at which the tolerance covers all of it. */
static double size_of(const linear_work *work, double value, qc_type type, double *quantum) {
    const bool may_be_flushed = value != 0 && qc_float_is_tiny(value, type);
    *quantum = fmin(*quantum, may_be_flushed ? 0 : quantum_of(value));
    return fabs(value) * (may_be_flushed ? 1 + 1 / work->tolerance : 1);
}

/* Turns the codes from `first` up to `end`, which `values` holds, into real numbers. */
static void dequantize(const linear_work *work, operand_tile *tile, size_t row, size_t first,
                       size_t end, qc_quantization by, qc_type scale_type) {
    double *values = tile->values + row * work->depth;
    if (!work->floats) {
        for (size_t k = first; k < end; k++) {
            values[k] -= by.zero_point;
        }
        return;
    }
    double *sizes = tile->sizes + row * work->depth;
    const double scale = size_of(work, by.scale, scale_type, &tile->quanta[row]);
    const double offset = size_of(work, by.offset, scale_type, &tile->quanta[row]);
    for (size_t k = first; k < end; k++) {
        sizes[k] = (fabs(values[k]) + fabs(by.zero_point)) * scale + offset;
        values[k] = (values[k] - by.zero_point) * by.scale + by.offset;
    }
}

static void load_inputs(linear_work *work) {
    const qc_stage *stage = work->stage;
    const qc_type type = stage->input->type;
    const void *input = work->values[stage->input->index];
    const size_t depth = work->depth;
    const size_t block = qc_block_size(stage);
    operand_tile *tile = &work->inputs;
    for (size_t row = 0; row < tile->count; row++) {
        tile->quanta[row] = INFINITY;
        for (size_t k = 0; k < depth; k++) {
            const double value = qc_value_at(type, input, (tile->first + row) * depth + k);
            tile->values[row * depth + k] = value;
            if (work->floats && qc_type_is_float(type)) {
                tile->sizes[row * depth + k] = size_of(work, value, type, &tile->quanta[row]);
            }
        }
        for (size_t k = 0; qc_type_is_code(type) && k < depth; k += block) {
            dequantize(work, tile, row, k, qc_least(k + block, depth),
                       qc_input_quantization(stage, work->values, tile->first + row, k / block),
                       stage->input_scales ? stage->input_scales->type : QC_TYPE_F32);
        }
    }
}

static void load_weights(linear_work *work, size_t input_row) {
    const qc_stage *stage = work->stage;
    const size_t depth = work->depth;
    const size_t group = qc_weight_group_size(stage);
    operand_tile *tile = &work->weights;
    for (size_t row = 0; row < tile->count; row++) {
        const uint8_t *codes = qc_weight_row(stage, work->values, input_row, tile->first + row);
        tile->quanta[row] = INFINITY;
        for (size_t k = 0; k < depth; k++) {
            tile->values[row * depth + k] = qc_weight_code(stage->schemes, codes, k);
        }
        for (size_t k = 0; k < depth; k += group) {
            dequantize(work, tile, row, k, qc_least(k + group, depth),
                       qc_weight_quantization(stage, work->values, tile->first + row, k / group),
                       stage->weight_scales->type);
        }
    }
}

static void multiply(const linear_work *work, const double *weights, const double *inputs,
                     double *sums) {
    const int depth = (int)work->depth;
    const int rows = (int)work->inputs.count;
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)work->weights.count, rows, depth, 1,
                weights, depth, inputs, depth, 0, sums, rows);
}

static size_t element_of(const linear_work *work, size_t row, size_t output) {
    return (work->inputs.first + row) * work->stage->output->w + work->weights.first + output;
}

static void bound_integer_sums(const linear_work *work, size_t output, qc_range range) {
    const qc_stage *stage = work->stage;
    const size_t count = work->inputs.count;
    int32_t accumulators[MOST_TILE_EDGE];
    for (size_t row = 0; row < count; row++) {
        accumulators[row] = (int32_t)work->sums[output * count + row];
    }
    float lowest[MOST_TILE_EDGE];
    float highest[MOST_TILE_EDGE];
    qc_range column = {accumulators, accumulators};
    if (!qc_returns_accumulators(stage)) {
        column = (qc_range){lowest, highest};
        qc_scale_accumulators(stage, work->values, work->weights.first + output, accumulators,
                              count, column);
    }
    const size_t bytes = qc_value_bytes(stage->output->type);
    for (size_t row = 0; row < count; row++) {
        const size_t offset = element_of(work, row, output) * bytes;
        memcpy((char *)range.lowest + offset, (char *)column.lowest + row * bytes, bytes);
        memcpy((char *)range.highest + offset, (char *)column.highest + row * bytes, bytes);
    }
}

static void bound_float_sums(const linear_work *work, size_t output, qc_range range) {
    const qc_stage *stage = work->stage;
    const float *biases = stage->bias ? work->values[stage->bias->index] : NULL;
    const double bias = biases ? biases[work->weights.first + output] : 0;
    double bias_quantum = INFINITY;
    const double bias_size = size_of(work, bias, QC_TYPE_F32, &bias_quantum);
    const double least = stage->relu ? 0 : -INFINITY;
    /* Any product or partial sum may be a denormal, and be flushed. */
    const double flushed = (double)(work->depth + MORE_ROUNDINGS) * FLT_MIN;
    for (size_t row = 0; row < work->inputs.count; row++) {
        const double sum = work->sums[output * work->inputs.count + row] + bias;
        const double size = work->sizes[output * work->inputs.count + row] + bias_size;
        const double quantum =
            fmin(work->inputs.quanta[row] * work->weights.quanta[output], bias_quantum);
        const bool is_exact = size == 0 || (quantum >= FLT_MIN && size <= 0x1p24 * quantum);
        const double error = is_exact ? 0 : work->tolerance * size + flushed;
        const size_t index = element_of(work, row, output);
        ((float *)range.lowest)[index] =
            qc_float_below(fmax(sum - error, least), stage->output->type);
        ((float *)range.highest)[index] =
            qc_float_above(fmax(sum + error, least), stage->output->type);
    }
}

static void bound_tile(const linear_work *work, qc_range range) {
    multiply(work, work->weights.values, work->inputs.values, work->sums);
    if (work->floats) {
        multiply(work, work->weights.sizes, work->inputs.sizes, work->sizes);
    }
    for (size_t output = 0; output < work->weights.count; output++) {
        (work->floats ? bound_float_sums : bound_integer_sums)(work, output, range);
    }
}

/* The rows that meet one matrix of weights. */
static size_t rows_of(const qc_stage *stage) {
    return (size_t)stage->input->n / stage->weights->n * stage->input->h;
}

static size_t tile_edge(const qc_stage *stage, size_t size) {
    return qc_least(qc_least(size, MOST_TILE_EDGE),
                    LEAST_TILE_EDGE + OPERAND_VALUES / stage->input->w);
}

static size_t tile_values(const qc_stage *stage) {
    const size_t rows = tile_edge(stage, rows_of(stage));
    const size_t outputs = tile_edge(stage, stage->output->w);
    return (rows + outputs) * stage->input->w + rows * outputs;
}

static size_t scratch_bytes(const qc_stage *stage) {
    return tile_values(stage) * (stage->schemes & QC_FLOAT_SUMS ? 2 : 1) * sizeof(double);
}

static bool predict(const qc_stage *stage, void *const *values, qc_range range) {
    const size_t rows = rows_of(stage);
    const size_t outputs = stage->output->w;
    const size_t depth = stage->input->w;
    const double units = (double)(depth + MORE_ROUNDINGS) * QC_ROUNDING_UNIT;
    linear_work work = {.stage = stage,
                        .values = values,
                        .floats = (stage->schemes & QC_FLOAT_SUMS) != 0,
                        .depth = depth,
                        .tolerance = units / (1 - units),
                        .inputs.values = malloc(scratch_bytes(stage))};
    if (!work.inputs.values) {
        return false;
    }
    work.weights.values = work.inputs.values + tile_edge(stage, rows) * depth;
    work.sums = work.weights.values + tile_edge(stage, outputs) * depth;
    if (work.floats) {
        work.inputs.sizes = work.inputs.values + tile_values(stage);
        work.weights.sizes = work.weights.values + tile_values(stage);
        work.sizes = work.sums + tile_values(stage);
    }
    openblas_set_num_threads(1);
    for (size_t first = 0; first < rows * stage->weights->n; first += rows) {
        for (size_t output = 0; output < outputs; output += work.weights.count) {
            work.weights.first = output;
            work.weights.count = tile_edge(stage, outputs - output);
            load_weights(&work, first);
            for (size_t row = 0; row < rows; row += work.inputs.count) {
                work.inputs.first = first + row;
                work.inputs.count = tile_edge(stage, rows - row);
                load_inputs(&work);
                bound_tile(&work, range);
            }
        }
    }
    free(work.inputs.values);
    return true;
}

const qc_ref_op qc_ref_linear = {
    .name = "linear",
    .uses = QC_USES_INPUT_SCALE | QC_USES_INPUT_ZERO_POINT | QC_USES_ACTIVATION |
            QC_USES_QUANTIZER | QC_USES_MULTIPLIER_BITS,
    .predict = predict,
    .has_one_answer = qc_returns_accumulators,
    .scratch_bytes = scratch_bytes,
    .has_rows = true,
};
