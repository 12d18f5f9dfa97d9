#include "cases/given/bounds.h"

#include "cases/given/forms.h"
#include "cases/given/npy.h"
#include "ref/columns.h"
#include "ref/floats.h"
#include "ref/matrices.h"

#include <math.h>

#define UNPROVED "the accepted ranges are proved only for "

typedef struct proved_values {
    double least, most; /* of the magnitude */
    bool zero, negative, infinite;
    const char *words;
} proved_values;

static const proved_values scales = {0x1p-30, 0x1p30, false,
                                     false,   false,  "scales from 2^-30 to 2^30"};
static const proved_values alphas = {0x1p-30, 0x1p30, false,
                                     true,    false,  "an alpha from 2^-30 to 2^30 in magnitude"};
static const proved_values biases = {0x1p-60, QC_GIVEN_MOST_BIAS,
                                     true,    true,
                                     false,   "a bias of 0, or from 2^-60 to 2^30 in magnitude"};
static const proved_values floats = {
    0, 0x1p90, true, true, true, "floats up to 2^90 in magnitude, and infinities"};
static const proved_values factors = {
    0x1p-14, QC_HALF_GREATEST,
    true,    true,
    false,   "products of finite fp16 values that are not denormals"};
/* Of dynquant, and of sums in floats. No product of these overflows, or is a denormal. */
static const proved_values row_values = {
    0x1p-60, 0x1p60, true, true, false, "floats of 0, or from 2^-60 to 2^60 in magnitude"};
static const proved_values half_scaled = {
    0x1p-60, QC_GIVEN_MOST_FOR_HALF_SCALES,
    true,    true,
    false,   "floats of 0, or from 2^-60 to 2^22 in magnitude, beside fp16 scales"};
static const proved_values signed_scales = {
    0x1p-30, 0x1p30, true, true, false, "scales of 0, or from 2^-30 to 2^30 in magnitude"};
static const proved_values offsets = {
    0x1p-60, 0x1p30, true, true, false, "offsets of 0, or from 2^-60 to 2^30 in magnitude"};
static const proved_values float_sum_biases = {
    0x1p-60, 0x1p90, true, true, false, "a bias of 0, or from 2^-60 to 2^90 in magnitude"};
static const proved_values scales_of_zeros = {0, 1, true, false, false, NULL};

static bool holds(const proved_values *allowed, double value) {
    if (value == 0 || isinf(value)) {
        return value == 0 ? allowed->zero : allowed->infinite;
    }
    return fabs(value) >= allowed->least && fabs(value) <= allowed->most &&
           (value > 0 || allowed->negative);
}

static bool check_parameter(const char *key, double value, const proved_values *allowed,
                            qc_error *error) {
    return holds(allowed, value) ||
           qc_error_set(error, QC_GIVEN_FILE ": %s is %.9g, and " UNPROVED "%s", key, value,
                        allowed->words);
}

static qc_npy_numbers index_in(const qc_tensor *tensor, size_t element) {
    const uint32_t sizes[] = {tensor->n, tensor->c, tensor->h, tensor->w};
    return qc_npy_spell_index(sizes, tensor->rank, element);
}

static bool refuse_element(const qc_case *whole, const qc_tensor *tensor, size_t element,
                           const proved_values *allowed, qc_error *error) {
    return qc_error_set(error, "%s.npy: element [%s] is %.9g, and " UNPROVED "%s",
                        whole->labels[tensor->index], index_in(tensor, element).text,
                        ((const float *)whole->values[tensor->index])[element], allowed->words);
}

static bool check_floats(const qc_case *whole, const qc_tensor *tensor,
                         const proved_values *allowed, qc_error *error) {
    if (!tensor || !qc_type_is_float(tensor->type)) {
        return true;
    }
    const float *values = whole->values[tensor->index];
    for (size_t element = 0; element < qc_tensor_elements(tensor); element++) {
        if (!holds(allowed, values[element])) {
            return refuse_element(whole, tensor, element, allowed, error);
        }
    }
    return true;
}

/* Of codes or zero points, which must be among the `levels` from `least` on. */
static bool check_codes(const qc_case *whole, const qc_tensor *tensor, int32_t least,
                        int32_t levels, const char *whose, qc_error *error) {
    for (size_t element = 0; tensor && element < qc_tensor_elements(tensor); element++) {
        const double code = qc_value_at(tensor->type, whole->values[tensor->index], element);
        if (code < least || code >= least + levels) {
            return qc_error_set(error, "%s.npy: element [%s] is %.0f, and the %s span %d to %d",
                                whole->labels[tensor->index], index_in(tensor, element).text, code,
                                whose, least, least + levels - 1);
        }
    }
    return true;
}

static bool check_all_codes(const qc_case *whole, qc_error *error) {
    const qc_stage *stage = whole->stages;
    const bool packs = stage->schemes & QC_4BIT_WEIGHTS && !stage->weights;
    return check_codes(whole, packs ? stage->input : stage->weight_zero_points,
                       qc_weight_least(stage->schemes), qc_weight_levels(stage->schemes), "weights",
                       error) &&
           check_codes(whole, stage->input_zero_points, qc_type_least(stage->input->type),
                       UINT8_MAX + 1, "input's codes", error);
}

static bool check_whole_bias(const qc_case *whole, qc_error *error) {
    const qc_tensor *bias = whole->stages->bias;
    for (size_t filter = 0; bias && bias->type == QC_TYPE_I32 && filter < bias->w; filter++) {
        if (!qc_given_bias_fits(whole, filter, qc_given_bias(whole, filter, QC_TYPE_I32))) {
            return qc_error_set(
                error, "bias.npy: the sum of element [%zu] and an accumulator can overflow int32",
                filter);
        }
    }
    return true;
}

/* A dynquant may give a block of zeros any scale from 0 to 1. */
static bool check_input_scales(const qc_case *whole, qc_error *error) {
    const qc_stage *stage = whole->stages;
    const qc_tensor *tensor = stage->input_scales;
    const size_t depth = stage->input->w;
    for (size_t element = 0; tensor && element < qc_tensor_elements(tensor); element++) {
        const size_t row = element / tensor->w;
        const size_t first = element % tensor->w * qc_block_size(stage);
        const qc_quantization by =
            qc_input_quantization(stage, whole->values, row, element % tensor->w);
        bool is_zeros = holds(&scales_of_zeros, by.scale);
        for (size_t k = first; is_zeros && k < qc_least(first + qc_block_size(stage), depth); k++) {
            is_zeros = qc_code_at(stage->input->type, whole->values[stage->input->index],
                                  row * depth + k) == by.zero_point;
        }
        if (!is_zeros && !holds(&scales, by.scale)) {
            return refuse_element(whole, tensor, element, &scales, error);
        }
    }
    return true;
}

static const proved_values *proved_inputs(const qc_stage *stage) {
    if (qc_ref_op_of(stage->kernel->op)->has_rows) {
        return stage->schemes & QC_SCHEME_F16_ACTIVATION_SCALES ? &half_scaled : &row_values;
    }
    return stage->weights ? &factors : &floats;
}

/* The reference works them out as fp32, whose range they cannot pass. */
static bool check_half_results(const qc_case *whole, qc_error *error) {
    if (whole->stages->output->type != QC_TYPE_F16 || whole->stages->output_scales) {
        return true;
    }
    qc_tensor output = *whole->stages->output;
    qc_stage stage = *whole->stages;
    output.type = QC_TYPE_F32;
    stage.output = &output;
    qc_range range = {0};
    bool good =
        (qc_range_allocate(&stage, &range) && qc_ref_predict(&stage, whole->values, range)) ||
        qc_error_set(error, "input.npy: there is no memory to check it");
    for (size_t element = 0; good && element < qc_tensor_elements(&output); element++) {
        const double size = fmax(-qc_value_at(output.type, range.lowest, element),
                                 qc_value_at(output.type, range.highest, element));
        good = size <= QC_HALF_GREATEST ||
               qc_error_set(error,
                            "input.npy: with the folder's scales, output [%s] reaches "
                            "%.9g in magnitude, and " UNPROVED "fp16 results up to 65504",
                            index_in(&output, element).text, size);
    }
    qc_range_free(range);
    return good;
}

bool qc_given_within_bounds(const qc_case *whole, qc_error *error) {
    const qc_stage *stage = whole->stages;
    const bool float_sums = (stage->schemes & QC_FLOAT_SUMS) != 0;
    return check_parameter("input_scale", stage->input->scale, &scales, error) &&
           check_parameter("output_scale", stage->output->scale, &scales, error) &&
           (!stage->input_b ||
            check_parameter("input_b_scale", stage->input_b->scale, &scales, error)) &&
           check_parameter("alpha", stage->alpha, &alphas, error) &&
           check_floats(whole, stage->input, proved_inputs(stage), error) &&
           check_floats(whole, stage->weights, &factors, error) &&
           check_floats(whole, stage->weight_scales, float_sums ? &signed_scales : &scales,
                        error) &&
           check_floats(whole, stage->weight_offsets, &offsets, error) &&
           check_floats(whole, stage->bias, float_sums ? &float_sum_biases : &biases, error) &&
           check_all_codes(whole, error) && check_input_scales(whole, error) &&
           check_whole_bias(whole, error) && check_half_results(whole, error);
}
