#include "cases/given/forms.h"

#include "cases/name.h"
#include "cases/schemes.h"
#include "ref/floats.h"
#include "ref/matrices.h"
#include "util/memory.h"

#include <math.h>
#include <string.h>

#define ZERO_POINTS (QC_SCHEME_WEIGHT_ZERO_POINT | QC_SCHEME_CHANNEL_ZERO_POINTS)

static double value_of(const qc_case *whole, const qc_tensor *tensor, size_t index) {
    return qc_value_at(tensor->type, whole->values[tensor->index], index);
}

static double step_of(const qc_case *whole, size_t filter) {
    return whole->stages->input->scale * value_of(whole, whole->stages->weight_scales, filter);
}

int32_t qc_given_weight_zero_point(const qc_case *whole, size_t filter) {
    const qc_stage *stage = whole->stages;
    return stage->weight_zero_points ? (int32_t)value_of(whole, stage->weight_zero_points, filter)
                                     : stage->weights->zero_point;
}

double qc_given_bias(const qc_case *whole, size_t filter, qc_type type) {
    const double own = value_of(whole, whole->stages->bias, filter);
    if (type == whole->stages->bias->type) {
        return own;
    }
    return type == QC_TYPE_I32 ? round(own / step_of(whole, filter))
                               : (float)(own * step_of(whole, filter));
}

/* The most that the filter's accumulator and that bias can sum to, in magnitude on the bias's side.
 */
static double reach_of(const qc_case *whole, size_t filter, double steps) {
    const qc_tensor *weights = whole->stages->weights;
    const qc_tensor *input = whole->stages->input;
    const size_t filters = whole->stages->weight_scales->w;
    const size_t depth =
        qc_stage_is_linear(whole->stages) ? weights->w : qc_tensor_elements(weights) / filters;
    const int32_t zero_point = qc_given_weight_zero_point(whole, filter);
    double most = 0;
    /* Batched weights have the filter once in each matrix. */
    for (size_t first = filter * depth; first < qc_tensor_elements(weights);
         first += filters * depth) {
        double reach = 0;
        for (size_t index = first; index < first + depth; index++) {
            const double weight =
                copysign(1, steps) * (value_of(whole, weights, index) - zero_point);
            const int32_t end = weight > 0 ? qc_type_most(input->type) : qc_type_least(input->type);
            reach += weight * (end - input->zero_point);
        }
        most = fmax(most, reach);
    }
    return fabs(steps) + most;
}

bool qc_given_bias_fits(const qc_case *whole, size_t filter, double steps) {
    return reach_of(whole, filter, steps) <= INT32_MAX;
}

/* A factor of 1 or more starts with a left shift, by up to twice the factor. */
static bool may_pass_int32(const qc_case *whole, size_t filter) {
    const qc_stage *stage = whole->stages;
    const double factor = step_of(whole, filter) / stage->output->scale;
    const double bias = stage->bias ? fabs(qc_given_bias(whole, filter, QC_TYPE_I32)) : 0;
    return factor > 0.99 &&
           2 * factor * (bias + fmax(reach_of(whole, filter, 1), reach_of(whole, filter, -1))) >
               INT32_MAX;
}

static uint64_t hash_real(uint64_t hash, float real) {
    uint32_t bits = 0;
    memcpy(&bits, &real, sizeof bits);
    return qc_hash_number(hash, bits);
}

/* Baselines hold it, so it must never change. It leaves out how the files store the values. */
static uint64_t hash_of(const qc_case *whole) {
    const qc_stage *stage = whole->stages;
    char problem[QC_NAME_CAPACITY];
    qc_spec_print_problem(&whole->spec, problem);
    uint64_t hash = hash_real(qc_hash_text(0, problem), stage->alpha);
    hash = hash_real(hash_real(hash, (float)stage->output_min), (float)stage->output_max);
    for (uint32_t index = 0; index < whole->tensor_count; index++) {
        const qc_tensor *tensor = &whole->tensors[index];
        hash = hash_real(hash_real(hash, tensor->scale), (float)tensor->zero_point);
        for (size_t i = 0; whole->values[index] && i < qc_tensor_elements(tensor); i++) {
            const double value = value_of(whole, tensor, i);
            hash = qc_type_is_float(tensor->type) ? hash_real(hash, (float)value)
                                                  : qc_hash_number(hash, (uint64_t)(int64_t)value);
        }
    }
    return hash;
}

static bool avoids_least(const qc_case *whole, const qc_tensor *tensor) {
    if (!tensor || !qc_type_is_code(tensor->type)) {
        return true;
    }
    const void *values = whole->values[tensor->index];
    return !values || !memchr(values, qc_type_least(tensor->type), qc_tensor_elements(tensor));
}

/* Of sums of integers. */
static void examine_bias(qc_given *given) {
    const qc_case *whole = &given->whole;
    const qc_stage *stage = whole->stages;
    given->whole_bias = stage->bias != NULL;
    for (size_t filter = 0; filter < stage->weight_scales->w; filter++) {
        given->large_results |= qc_stage_quantizes(stage) && may_pass_int32(whole, filter);
        if (stage->bias) {
            const double real = qc_given_bias(whole, filter, QC_TYPE_F32);
            const double steps = round(real / step_of(whole, filter));
            given->whole_bias &= (float)(steps * step_of(whole, filter)) == real &&
                                 qc_given_bias_fits(whole, filter, steps);
            given->needed |= fabs(real) > QC_GIVEN_MOST_BIAS ? QC_SCHEME_INT32_BIAS : 0;
        }
    }
}

static void examine_filters(qc_given *given) {
    const qc_case *whole = &given->whole;
    const qc_stage *stage = whole->stages;
    for (size_t index = 0; index < qc_tensor_elements(stage->weight_scales); index++) {
        const int32_t zero_point = qc_given_weight_zero_point(whole, index);
        if (zero_point != qc_plain_weight_zero_point(stage->schemes)) {
            given->needed |= ZERO_POINTS;
        }
        if (zero_point != qc_given_weight_zero_point(whole, 0)) {
            given->impossible |= QC_SCHEME_WEIGHT_ZERO_POINT;
        }
        if (value_of(whole, stage->weight_scales, index) <= 0) {
            given->needed |= QC_SCHEME_SIGNED_SCALES;
        }
        if (step_of(whole, index) != step_of(whole, 0)) {
            given->impossible |= QC_SCHEME_ONE_WEIGHT_SCALE;
        }
    }
    if (!(stage->schemes & QC_FLOAT_SUMS)) {
        examine_bias(given);
    }
    if (!given->whole_bias && !(stage->schemes & QC_SCHEME_INT32_BIAS)) {
        given->impossible |= QC_SCHEME_INT32_BIAS;
    }
    if (!avoids_least(whole, stage->weights)) {
        given->impossible |= QC_SCHEME_SYMMETRIC_WEIGHTS;
    }
}

/* Every form then has just those of these schemes that the folder has. */
static void fix_schemes(qc_given *given, uint32_t schemes) {
    given->needed |= schemes & given->whole.spec.schemes;
    given->impossible |= schemes & ~given->whole.spec.schemes;
}

/* Every form has one of these schemes if the folder has, and otherwise none. */
static void fix_kind(qc_given *given, uint32_t schemes) {
    *(given->whole.spec.schemes & schemes ? &given->needed : &given->impossible) |= schemes;
}

/* As fp16, a denormal might be flushed. */
static bool fits_half(const qc_case *whole, const qc_tensor *tensor) {
    for (size_t i = 0; tensor && tensor->type == QC_TYPE_F32 && i < qc_tensor_elements(tensor);
         i++) {
        const double value = value_of(whole, tensor, i);
        if (fabs(value) > QC_HALF_GREATEST || qc_float_below(value, QC_TYPE_F16) != value ||
            (value != 0 && qc_float_is_tiny(value, QC_TYPE_F16))) {
            return false;
        }
    }
    return true;
}

static void examine_linear(qc_given *given) {
    const qc_case *whole = &given->whole;
    const qc_stage *stage = whole->stages;
    fix_kind(given, QC_FLOAT_INPUTS);
    /* An offset would have to be rounded to suit codes of the other sign. */
    fix_schemes(given, stage->weight_offsets
                           ? QC_SCHEME_WEIGHT_OFFSETS | QC_SCHEME_UINT8_WEIGHTS | QC_4BIT_WEIGHTS
                           : QC_SCHEME_WEIGHT_OFFSETS);
    /* A scale can be repeated for smaller groups and blocks, but not shared by larger ones. */
    given->needed |= stage->schemes & (QC_SCHEME_WEIGHT_GROUPS | QC_INPUT_SCALES);
    given->needed |= stage->weights->n > 1 ? QC_SCHEME_BATCHED_WEIGHTS : 0;
    if (!fits_half(whole, stage->input)) {
        given->impossible |= QC_SCHEME_F16_INPUT;
    }
    if (!fits_half(whole, stage->weight_scales) || !fits_half(whole, stage->weight_offsets)) {
        given->impossible |= QC_SCHEME_F16_SCALES;
    }
    if (!stage->input_scales || !fits_half(whole, stage->input_scales)) {
        given->impossible |= QC_SCHEME_F16_ACTIVATION_SCALES;
    }
    const qc_tensor *zero_points = stage->input_zero_points;
    const int32_t middle = qc_type_least(stage->input->type) - INT8_MIN;
    given->off_centre = !zero_points && stage->input->zero_point != middle;
    for (size_t i = 0; zero_points && i < qc_tensor_elements(zero_points); i++) {
        given->off_centre |= value_of(whole, zero_points, i) != middle;
    }
}

static void examine_dynquant(qc_given *given) {
    const qc_tensor *input = given->whole.stages->input;
    fix_schemes(given, QC_SCHEME_SYMMETRIC | QC_SCHEME_BLOCK_SCALES);
    for (size_t i = 0; i < qc_tensor_elements(input); i++) {
        if (fabs(value_of(&given->whole, input, i)) > QC_GIVEN_MOST_FOR_HALF_SCALES) {
            given->impossible |= QC_SCHEME_F16_ACTIVATION_SCALES;
        }
    }
}

void qc_given_examine(qc_given *given) {
    qc_case *whole = &given->whole;
    const qc_stage *stage = whole->stages;
    const uint64_t hash = hash_of(whole);
    whole->spec.given = (qc_given_source){.named = true, .hash = hash, .values = given};
    if (!avoids_least(whole, stage->input) || !avoids_least(whole, stage->input_b) ||
        (qc_stage_quantizes(stage) && stage->output_max == qc_type_least(stage->output->type))) {
        given->impossible |= QC_SCHEME_SYMMETRIC;
    }
    if (stage->schemes & QC_SCHEME_CLAMP &&
        (stage->output_min != qc_type_least(stage->output->type) ||
         stage->output_max != qc_type_most(stage->output->type))) {
        given->needed |= QC_SCHEME_CLAMP;
    }
    for (size_t i = 0; qc_type_is_float(stage->input->type) && i < qc_tensor_elements(stage->input);
         i++) {
        if (isinf(value_of(whole, stage->input, i))) {
            whole->spec.data = QC_DATA_INFINITE;
        }
    }
    if (stage->input_b) {
        /* An add in fixed point has 20 bits for the ratio of its scales. */
        given->large_results =
            2 * fmaxf(stage->input->scale, stage->input_b->scale) >= 0x1p20 * stage->output->scale;
    }
    if (stage->weight_scales) {
        examine_filters(given);
    }
    fix_kind(given, QC_4BIT_WEIGHTS);
    if (qc_stage_is_linear(stage)) {
        examine_linear(given);
    }
    if (stage->output_scales) {
        examine_dynquant(given);
    }
}

/* With those that a scheme can stand in for. */
static uint32_t served_by(uint32_t schemes) {
    static const uint32_t kinds[] = {ZERO_POINTS, QC_4BIT_WEIGHTS, QC_FLOAT_INPUTS};
    for (size_t index = 0; index < QC_COUNT(kinds); index++) {
        schemes |= schemes & kinds[index] ? kinds[index] : 0;
    }
    return schemes | (schemes & QC_SCHEME_BLOCK_SCALES ? QC_SCHEME_ROW_SCALES : 0);
}

static bool suits_linear(const qc_given *given, const qc_spec *spec) {
    const qc_spec *own = &given->whole.spec;
    const bool lacks_zero_points =
        spec->schemes & QC_SCHEME_SYMMETRIC && spec->schemes & QC_INPUT_SCALES;
    /* Sums of integers have narrower bounds on their scales and their bias. */
    return (spec->schemes & QC_FLOAT_SUMS || !(own->schemes & QC_FLOAT_SUMS)) &&
           !(lacks_zero_points && given->off_centre) &&
           (spec->group_size == 0 || own->group_size % spec->group_size == 0);
}

bool qc_given_in_form(const qc_given *given, uint32_t schemes, int32_t group_size, qc_spec *spec) {
    const qc_spec *own = &given->whole.spec;
    *spec = *own;
    spec->group_size = group_size;
    qc_spec_set_schemes(spec, schemes);
    return spec->schemes == schemes && !((schemes ^ own->schemes) & QC_GIVEN_FIXED) &&
           !(schemes & given->impossible) && !(given->needed & ~served_by(schemes)) &&
           (!qc_spec_is_linear(own) || suits_linear(given, spec));
}
