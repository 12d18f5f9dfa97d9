#include "cases/given/bounds.h"

#include "cases/given/forms.h"
#include "cases/given/npy.h"
#include "ref/floats.h"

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

static bool check_floats(const qc_case *whole, const qc_tensor *tensor,
                         const proved_values *allowed, qc_error *error) {
    if (!tensor || !qc_type_is_float(tensor->type)) {
        return true;
    }
    const float *values = whole->values[tensor->index];
    for (size_t element = 0; element < qc_tensor_elements(tensor); element++) {
        if (!holds(allowed, values[element])) {
            return qc_error_set(error, "%s.npy: element [%s] is %.9g, and " UNPROVED "%s",
                                whole->labels[tensor->index], index_in(tensor, element).text,
                                values[element], allowed->words);
        }
    }
    return true;
}

static bool check_filters(const qc_case *whole, qc_error *error) {
    const qc_stage *stage = whole->stages;
    for (size_t filter = 0; stage->weights && stage->weight_scales && filter < stage->weights->n;
         filter++) {
        const int32_t zero_point = qc_given_weight_zero_point(whole, filter);
        const qc_type type = stage->weights->type;
        if (zero_point < qc_type_least(type) || zero_point > qc_type_most(type)) {
            return qc_error_set(
                error, "weight_zero_points.npy: element [%zu] is %d, and the weights span %d to %d",
                filter, zero_point, qc_type_least(type), qc_type_most(type));
        }
        if (stage->bias && stage->bias->type == QC_TYPE_I32 &&
            !qc_given_bias_fits(whole, filter, qc_given_bias(whole, filter, QC_TYPE_I32))) {
            return qc_error_set(
                error, "bias.npy: the sum of element [%zu] and an accumulator can overflow int32",
                filter);
        }
    }
    return true;
}

/* The reference works them out as fp32, whose range they cannot pass. */
static bool check_half_results(const qc_case *whole, qc_error *error) {
    if (whole->stages->output->type != QC_TYPE_F16) {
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
                            "input.npy: with the scales of " QC_GIVEN_FILE ", output [%s] reaches "
                            "%.9g in magnitude, and " UNPROVED "fp16 results up to 65504",
                            index_in(&output, element).text, size);
    }
    qc_range_free(range);
    return good;
}

bool qc_given_within_bounds(const qc_case *whole, qc_error *error) {
    const qc_stage *stage = whole->stages;
    return check_parameter("input_scale", stage->input->scale, &scales, error) &&
           check_parameter("output_scale", stage->output->scale, &scales, error) &&
           (!stage->input_b ||
            check_parameter("input_b_scale", stage->input_b->scale, &scales, error)) &&
           check_parameter("alpha", stage->alpha, &alphas, error) &&
           check_floats(whole, stage->input, stage->weights ? &factors : &floats, error) &&
           check_floats(whole, stage->weights, &factors, error) &&
           check_floats(whole, stage->weight_scales, &scales, error) &&
           check_floats(whole, stage->bias, &biases, error) && check_filters(whole, error) &&
           check_half_results(whole, error);
}
