#include "cases/ops/float_sums.h"

#include "cases/data/draw.h"
#include "cases/data/rows.h"
#include "ref/band.h"
#include "ref/columns.h"
#include "ref/floats.h"
#include "ref/matrices.h"

#include <math.h>

/* No input is larger, unless its scale was moved far from 1. */
#define INPUT_EXPONENT 3
/* The terms' sizes in one sum of exact data, in its least units. The rest of 2^24 is the bias's. */
#define EXACT_UNITS 0x1.fp23
#define MOST_BIAS_UNITS 100
/* How far a bias may lift exact results above ReLU beside that, for fp32 and for fp16. */
#define MOST_LIFT_UNITS 0x1p17
#define MOST_HALF_LIFT_UNITS 0x1p8
#define SAMPLED_ROWS 4

/* Exact data is made of whole numbers, times one power of two for each operand. These are the
 * greatest of them. */
typedef struct exact_sizes {
    int32_t input; /* of a float, or of a code and its zero point together */
    int32_t input_scale, weight_scale;
    int32_t weight_reach; /* from the middle of its group; 0 is any code */
} exact_sizes;

typedef struct linear_data {
    qc_case *built;
    const qc_stage *stage;
    qc_random *random;
    qc_data data;
    size_t outputs, depth;
    exact_sizes exact;
    int input_exponent, weight_exponent; /* of the scales, or of exact data's units */
} linear_data;

static void set_value(const linear_data *linear, const qc_tensor *tensor, size_t index,
                      double value) {
    qc_value_set(tensor->type, linear->built->values[tensor->index], index,
                 qc_type_is_float(tensor->type) ? qc_float_below(value, tensor->type) : value);
}

static int32_t clamp(double value, int32_t least, int32_t most) {
    return (int32_t)fmin(fmax(value, least), most);
}

/* The greatest size of a weight, in steps of its scale. */
static int32_t weight_size(uint32_t schemes) {
    const uint32_t shifted = QC_WEIGHT_ZERO_POINTS | QC_SCHEME_WEIGHT_OFFSETS;
    const int32_t code = qc_weight_levels(schemes) / (qc_weight_least(schemes) < 0 ? 2 : 1);
    return code + (schemes & shifted ? code : qc_plain_weight_zero_point(schemes));
}

static exact_sizes plan_exact_sizes(const qc_stage *stage) {
    if (stage->output->type == QC_TYPE_F16) {
        /* Results must stay within 2^11 units. */
        return (exact_sizes){3, stage->input_scales ? 2 : 1, 2, 4};
    }
    double room = EXACT_UNITS / stage->input->w / weight_size(stage->schemes);
    exact_sizes sizes = {.weight_scale = clamp(room / 9, room < 6 ? 1 : 2, 7), .input_scale = 1};
    room /= sizes.weight_scale;
    if (stage->input_scales) {
        sizes.input_scale = clamp(room / 3, 1, 5);
    }
    sizes.input = clamp(room / sizes.input_scale, 1, UINT8_MAX);
    return sizes;
}

/* From 1 to `most`, and other than the one before, so that a neighbour's scale is a wrong one. */
static int32_t draw_other(qc_random *random, int32_t before, int32_t most) {
    return most == 1 ? 1 : 1 + (before + qc_random_between(random, 0, most - 2)) % most;
}

/* A scale from 2^exponent up to twice that, or for exact data a multiple of it. */
static double draw_scale(const linear_data *linear, int exponent, int32_t most, int32_t *before) {
    if (linear->data != QC_DATA_EXACT) {
        return qc_draw_scale(linear->random, QC_DATA_RANDOM, exponent, exponent);
    }
    *before = draw_other(linear->random, *before, most);
    return ldexp(*before, exponent);
}

/* ---- The input ---- */

/* Never 0, so that every weight counts in every result. */
static int32_t draw_step(qc_random *random, int32_t below, int32_t above) {
    const int32_t drawn = qc_random_between(random, -below, above - 1);
    return drawn < 0 ? drawn : drawn + 1;
}

static void draw_float_input(const linear_data *linear) {
    const qc_tensor *input = linear->stage->input;
    const int32_t reach = linear->exact.input;
    if (linear->data == QC_DATA_RANDOM || linear->data == QC_DATA_ROWS) {
        qc_draw_rows(linear->built, input, linear->depth, linear->random);
        return;
    }
    for (size_t index = 0; index < qc_tensor_elements(input); index++) {
        set_value(linear, input, index,
                  linear->data == QC_DATA_EXACT
                      ? ldexp(draw_step(linear->random, reach, reach), linear->input_exponent)
                      : qc_random_real(linear->random, 6, 8));
    }
}

/* As its type stores it. */
static int32_t draw_input_zero_point(const linear_data *linear) {
    const qc_stage *stage = linear->stage;
    const int32_t least = qc_type_least(stage->input->type);
    const int32_t reach = linear->exact.input / 3;
    if (stage->input_scales && !stage->input_zero_points) {
        return 0;
    }
    if (linear->built->spec.input_zero_point.given) {
        return linear->built->spec.input_zero_point.value;
    }
    if (linear->data == QC_DATA_EXACT) {
        return qc_random_between(linear->random, least < 0 ? -reach : (reach + 1) / 2, reach);
    }
    const qc_zero_point end = {linear->data == QC_DATA_PEAK || linear->data == QC_DATA_CANCEL,
                               qc_random_one_in(linear->random, 2) ? INT8_MIN : INT8_MAX};
    return qc_draw_zero_point(linear->random, end) + least - INT8_MIN;
}

/* Over codes that qc_draw_codes gave. */
static void draw_block_codes(const linear_data *linear, int32_t zero_point, size_t first,
                             size_t count) {
    const qc_tensor *input = linear->stage->input;
    const int32_t least =
        qc_type_least(input->type) + ((linear->stage->schemes & QC_SCHEME_SYMMETRIC) != 0);
    const int32_t most = qc_type_most(input->type);
    /* As far on both sides where it can be, so that results have both signs. */
    const int32_t reach = clamp(zero_point - least, 1, (linear->exact.input + 2) / 3);
    const int32_t far_end = zero_point - least < most - zero_point ? most - 6 : least;
    for (size_t index = first; index < first + count; index++) {
        int32_t code = qc_code_at(QC_TYPE_I8, linear->built->values[input->index], index) +
                       qc_type_least(input->type) - INT8_MIN;
        if (linear->data == QC_DATA_EXACT) {
            code = zero_point + draw_step(linear->random, clamp(zero_point - least, 0, reach),
                                          clamp(most - zero_point, 0, reach));
        } else if (linear->data == QC_DATA_PEAK || linear->data == QC_DATA_CANCEL) {
            code = far_end + qc_random_between(linear->random, 0, 6);
        }
        set_value(linear, input, index, clamp(code, least, most));
    }
}

static void draw_quantized_input(const linear_data *linear) {
    const qc_stage *stage = linear->stage;
    qc_tensor *input = qc_case_writable(linear->built, stage->input);
    const size_t count = qc_tensor_elements(input);
    qc_draw_codes(linear->random, linear->data, linear->built->values[input->index], count);
    int32_t before = 1;
    for (size_t first = 0, block = 0; first < count; block++) {
        const size_t length = stage->input_scales
                                  ? qc_least(qc_block_size(stage), input->w - first % input->w)
                                  : count;
        const int32_t zero_point = draw_input_zero_point(linear);
        const double scale =
            draw_scale(linear, linear->input_exponent, linear->exact.input_scale, &before);
        draw_block_codes(linear, zero_point, first, length);
        if (stage->input_scales) {
            set_value(linear, stage->input_scales, block, scale);
        } else {
            qc_tensor_set_scale(input, scale);
            input->zero_point = zero_point;
        }
        if (stage->input_zero_points) {
            set_value(linear, stage->input_zero_points, block, zero_point);
        }
        first += length;
    }
}

/* ---- The weights ---- */

/* The code that stands for 0, or for about that with an offset. */
static int32_t draw_middle(const linear_data *linear) {
    const int32_t least = qc_weight_least(linear->stage->schemes);
    const int32_t most = least + qc_weight_levels(linear->stage->schemes) - 1;
    if (linear->data == QC_DATA_PEAK || linear->data == QC_DATA_RUNS) {
        return qc_random_one_in(linear->random, 2) ? least : most;
    }
    return qc_random_between(linear->random, least, most);
}

/* Over codes that qc_draw_codes gave, which most kinds of data keep. */
static void draw_group_codes(const linear_data *linear, size_t output, size_t first,
                             int32_t middle) {
    const uint32_t schemes = linear->stage->schemes;
    const int32_t levels = qc_weight_levels(schemes);
    const int32_t most = qc_weight_least(schemes) + levels - 1;
    const int32_t least = qc_weight_least(schemes) + ((schemes & QC_SCHEME_SYMMETRIC_WEIGHTS) != 0);
    const bool at_an_end = linear->data == QC_DATA_PEAK || linear->data == QC_DATA_CANCEL;
    const bool goes_up = middle == most - levels / 2 + 1 ? output % 2 : middle < most - levels / 2;
    const int32_t reach = at_an_end ? levels / 16 : linear->exact.weight_reach;
    const int32_t centre = at_an_end ? least + goes_up * (most - least) : middle;
    if (reach == 0 && least == qc_weight_least(schemes)) {
        return;
    }
    uint8_t *codes = qc_weight_row(linear->stage, linear->built->values, 0, output);
    const size_t end = qc_least(first + qc_weight_group_size(linear->stage), linear->depth);
    for (size_t k = first; k < end; k++) {
        const int32_t code = reach ? centre + qc_random_between(linear->random, -reach, reach)
                                   : qc_weight_code(schemes, codes, k);
        qc_weight_code_set(schemes, codes, k, clamp(code, least, most));
    }
}

/* A quantizer that maps a group's largest weight to the least code gives scales of both signs, and
 * 0 for a group of zeros. That would hide its weights, so it is rare, and not in exact data. */
static double draw_scale_sign(const linear_data *linear, size_t index) {
    if (!(linear->stage->schemes & QC_SCHEME_SIGNED_SCALES)) {
        return 1;
    }
    return linear->data != QC_DATA_EXACT && index % 13 == 5 ? 0 : qc_random_sign(linear->random);
}

static void draw_weights(const linear_data *linear) {
    const qc_stage *stage = linear->stage;
    qc_tensor *weights = qc_case_writable(linear->built, stage->weights);
    qc_draw_codes(linear->random, linear->data, linear->built->values[weights->index],
                  (size_t)weights->h * weights->w);
    weights->zero_point = stage->schemes & QC_SCHEME_WEIGHT_ZERO_POINT
                              ? draw_middle(linear)
                              : qc_plain_weight_zero_point(stage->schemes);
    const size_t size = qc_weight_group_size(stage);
    const size_t groups = qc_divide_up(linear->depth, size);
    int32_t before = 1;
    double scale = 0;
    for (size_t index = 0; index < linear->outputs * groups; index++) {
        if (index == 0 || !(stage->schemes & QC_SCHEME_ONE_WEIGHT_SCALE)) {
            scale =
                draw_scale(linear, linear->weight_exponent, linear->exact.weight_scale, &before);
            scale *= draw_scale_sign(linear, index);
        }
        set_value(linear, stage->weight_scales, index, scale);
        const bool has_own = stage->weight_zero_points || stage->weight_offsets;
        const int32_t middle = has_own ? draw_middle(linear) : weights->zero_point;
        if (stage->weight_zero_points) {
            set_value(linear, stage->weight_zero_points, index, middle);
        }
        if (stage->weight_offsets) {
            /* No whole number of steps, or it would be a zero point. */
            const double part = linear->data == QC_DATA_EXACT
                                    ? ldexp(1, linear->weight_exponent)
                                    : qc_random_real(linear->random, 0.5, 0.75) * scale;
            set_value(linear, stage->weight_offsets, index,
                      (middle > 0 ? part : -part) - middle * scale);
        }
        draw_group_codes(linear, index / groups, index % groups * size, middle);
    }
}

/* ---- Exact data shows any one wrong value ---- */

/* A group's zero point or offset counts only if the inputs that it meets do not sum to 0. */
static void unbalance_input(const linear_data *linear, size_t first, size_t end) {
    const qc_stage *stage = linear->stage;
    void *const *values = linear->built->values;
    double sum = 0;
    size_t negative = first;
    for (size_t k = first; k < end; k++) {
        const double input = qc_linear_input(stage, values, 0, k);
        sum += input;
        negative = input < 0 ? k : negative;
    }
    if (sum == 0) {
        const double middle =
            qc_input_quantization(stage, values, 0, negative / qc_block_size(stage)).zero_point;
        const double code = qc_value_at(stage->input->type, values[stage->input->index], negative);
        set_value(linear, stage->input, negative, 2 * middle - code);
    }
}

/* Its scale counts only if its products do not. */
static void unbalance_weights(const linear_data *linear, size_t output, size_t first, size_t end) {
    const qc_stage *stage = linear->stage;
    void *const *values = linear->built->values;
    uint8_t *codes = qc_weight_row(stage, values, 0, output);
    const double zero_point =
        qc_weight_quantization(stage, values, output, first / qc_weight_group_size(stage))
            .zero_point;
    double sum = 0;
    for (size_t k = first; k < end; k++) {
        sum += qc_linear_input(stage, values, 0, k) *
               (qc_weight_code(stage->schemes, codes, k) - zero_point);
    }
    if (sum == 0) {
        const int32_t code = qc_weight_code(stage->schemes, codes, first);
        qc_weight_code_set(stage->schemes, codes, first, code > 0 ? code - 1 : code + 1);
    }
}

static void unbalance(const linear_data *linear) {
    const size_t size = qc_weight_group_size(linear->stage);
    for (size_t first = 0; first < linear->depth; first += size) {
        const size_t end = qc_least(first + size, linear->depth);
        unbalance_input(linear, first, end);
        for (size_t output = 0; output < linear->outputs; output++) {
            unbalance_weights(linear, output, first, end);
        }
    }
}

/* ---- The whole ---- */

/* The least result in a few rows, so that about three in four lie above it. The first matrix of
 * weights stands for the others, which will be shuffled from it. */
static double low_result(const linear_data *linear, size_t output) {
    qc_tensor first_matrix = *linear->stage->weights;
    first_matrix.n = 1;
    qc_stage stage = *linear->stage;
    stage.weights = &first_matrix;
    const size_t rows = (size_t)stage.input->n * stage.input->h;
    double least = INFINITY;
    for (size_t row = 0; row < rows; row += qc_divide_up(rows, SAMPLED_ROWS)) {
        const double result = qc_linear_one(&stage, linear->built->values, row, output);
        least = result < least ? result : least;
    }
    return least;
}

static void draw_bias(const linear_data *linear) {
    const qc_stage *stage = linear->stage;
    const double unit = ldexp(1, linear->input_exponent + linear->weight_exponent);
    const double spread =
        unit * sqrt((double)linear->depth) * 32 * qc_weight_levels(stage->schemes);
    const bool is_exact = linear->data == QC_DATA_EXACT;
    /* Zero points give most results one sign, which ReLU would cut off. */
    const bool centres = linear->data == QC_DATA_CANCEL || stage->relu;
    const double lift = stage->output->type == QC_TYPE_F16 ? MOST_HALF_LIFT_UNITS : MOST_LIFT_UNITS;
    const double most = is_exact ? unit * lift : INFINITY;
    for (size_t output = 0; output < linear->outputs; output++) {
        const double drawn =
            is_exact ? unit * draw_step(linear->random, MOST_BIAS_UNITS / (stage->relu ? 2 : 1),
                                        MOST_BIAS_UNITS)
                     : spread * qc_random_real(linear->random, -0.25, 0.5);
        const double low = centres ? fmax(fmin(low_result(linear, output), most), -most) : 0;
        set_value(linear, stage->bias, output, drawn - low);
    }
}

static void draw_exponents(linear_data *linear) {
    const qc_stage *stage = linear->stage;
    const bool is_exact = linear->data == QC_DATA_EXACT;
    /* A code may be 255 steps from its zero point. */
    linear->input_exponent = INPUT_EXPONENT - 9 - qc_random_between(linear->random, 0, 2);
    linear->weight_exponent = qc_random_between(linear->random, -9, -4);
    if (stage->output->type == QC_TYPE_F16) {
        /* Results of exact data are no denormals, and no others can pass 2^15. */
        const double most = (double)linear->depth * weight_size(stage->schemes);
        const int highest = 12 - INPUT_EXPONENT - ilogb(most);
        linear->weight_exponent =
            is_exact ? -4 : clamp(linear->weight_exponent, -13, highest < -13 ? -13 : highest);
    } else if (qc_random_one_in(linear->random, 8)) {
        /* Far from 1, where a scale held in a narrow type would be lost. */
        const int32_t reach = stage->weight_scales->type == QC_TYPE_F16 ? 4 : 20;
        linear->weight_exponent += reach * qc_random_sign(linear->random);
    }
}

void qc_float_sums_fill(qc_case *built, qc_stage *stage, qc_random *random) {
    /* A device's own scales are no short numbers, so exact data would be lost on them. */
    const bool is_dynamic = stage->input->role == QC_ROLE_OUTPUT;
    const qc_data data = built->spec.data;
    linear_data linear = {.built = built,
                          .stage = stage,
                          .random = random,
                          .data = is_dynamic && data == QC_DATA_EXACT ? QC_DATA_RANDOM : data,
                          .outputs = stage->output->w,
                          .depth = stage->input->w};
    if (linear.data == QC_DATA_EXACT) {
        linear.exact = plan_exact_sizes(stage);
    }
    draw_exponents(&linear);
    if (qc_type_is_float(stage->input->type)) {
        draw_float_input(&linear);
    } else if (!is_dynamic) {
        draw_quantized_input(&linear);
    }
    draw_weights(&linear);
    if (linear.data == QC_DATA_EXACT) {
        unbalance(&linear);
    }
    if (stage->bias) {
        draw_bias(&linear);
    }
}
