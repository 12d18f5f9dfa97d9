#include "ref/fixed_point.h"
#include "ref/op.h"
#include "ref/quantizer.h"

#include <math.h>

#define ADD_UNITS 4
/* Two 9-bit operands this far apart still sum within 24 bits. */
#define EXACT_RATIO 0x1p15
/* An add that rounds twice first shifts each operand left by 20. */
#define FINE_STEPS (INT64_C(1) << 20)

/* What each operand's steps are multiplied by, to give the output's. */
typedef struct add_factors {
    double a, b;
} add_factors;

static add_factors factors_of(const qc_stage *stage) {
    const double inverse_scale = stage->output->inverse_scale;
    return (add_factors){inverse_scale * stage->input->scale,
                         inverse_scale * stage->input_b->scale * stage->alpha};
}

static bool has_exact_factors(const qc_stage *stage) {
    return qc_is_power_of_two(stage->input->scale) && qc_is_power_of_two(stage->input_b->scale) &&
           qc_is_power_of_two(stage->alpha) && qc_is_power_of_two(stage->output->inverse_scale);
}

static bool is_exact(const qc_stage *stage) {
    const double ratio = fabs((double)stage->alpha * stage->input_b->scale / stage->input->scale);
    return has_exact_factors(stage) && ratio <= EXACT_RATIO && ratio >= 1 / EXACT_RATIO;
}

static double error_units(const qc_stage *stage, const qc_quantizer *quantizer) {
    return ADD_UNITS + (stage->alpha != 1 ? 1 : 0) + (quantizer->divides ? QC_DIVISION_UNITS : 0);
}

/* The most that the terms' magnitudes may sum to with no step having to round, or -1 for none. */
static double exact_up_to(const qc_stage *stage, const qc_quantizer *quantizer) {
    if (quantizer->divides || !is_exact(stage)) {
        return -1;
    }
    const add_factors factors = factors_of(stage);
    const double finest = fmin(fmin(factors.a, fabs(factors.b)), 1);
    const double early = fabs(quantizer->early_zero_point);
    return early == 0 ? INFINITY : 0x1p24 * finest - early;
}

/* The host's own factors are off by two roundings, or three with alpha. */
static double host_error_of(const qc_stage *stage) {
    return has_exact_factors(stage) ? 0 : (stage->alpha != 1 ? 3 : 2) * QC_HOST_ROUNDING;
}

static int shift_for(const qc_stage *stage, double largest) {
    return (int)stage->kernel->multiplier_bits - 1 - ilogb(largest);
}

/* What a fixed-point kernel may multiply by in place of `factor`. The host's error can change a
 * multiplier and, near a power of two, the shift. */
static qc_interval multipliers(const qc_stage *stage, double factor, double largest) {
    const double host_error = host_error_of(stage);
    qc_interval found = {INFINITY, -INFINITY};
    for (int side = -1; side <= 1; side += 2) {
        const int shift = shift_for(stage, largest * (1 + side * host_error));
        const double scaled = ldexp(factor, shift);
        const double reach = host_error * fabs(scaled) + 0.5;
        found.low = fmin(found.low, ldexp(ceil(scaled - reach), -shift));
        found.high = fmax(found.high, ldexp(floor(scaled + reach), -shift));
    }
    return found;
}

/* Both operands, with as many elements as the output. */
typedef struct operands {
    qc_type type;
    const uint8_t *a, *b;
    int32_t zero_point_a, zero_point_b;
    size_t count;
} operands;

static inline int32_t steps_of_a(const operands *both, size_t index) {
    return qc_code_at(both->type, both->a, index) - both->zero_point_a;
}

static inline int32_t steps_of_b(const operands *both, size_t index) {
    return qc_code_at(both->type, both->b, index) - both->zero_point_b;
}

static void bound_fixed_point(const qc_stage *stage, operands both, qc_range range) {
    const qc_quantizer quantizer = qc_quantizer_of(stage);
    const add_factors factors = factors_of(stage);
    const double largest = fmax(factors.a, fabs(factors.b));
    const qc_interval by_a = multipliers(stage, factors.a, largest);
    const qc_interval by_b = multipliers(stage, factors.b, largest);
    for (size_t index = 0; index < both.count; index++) {
        const int32_t steps_a = steps_of_a(&both, index);
        const int32_t steps_b = steps_of_b(&both, index);
        const double low = fmin(steps_a * by_a.low, steps_a * by_a.high) +
                           fmin(steps_b * by_b.low, steps_b * by_b.high);
        const double high = fmax(steps_a * by_a.low, steps_a * by_a.high) +
                            fmax(steps_b * by_b.low, steps_b * by_b.high);
        qc_quantizer_set(&quantizer, (qc_interval){low, high}, range, index);
    }
}

/* As TensorFlow Lite adds: each operand goes to a common, much finer scale, and their sum from
 * that to the output's. */
static void bound_twice_rounded(const qc_stage *stage, operands both, qc_range range) {
    const qc_quantizer quantizer = qc_quantizer_of(stage);
    const qc_ties ties = stage->kernel->ties;
    const uint32_t bits = stage->kernel->multiplier_bits;
    const double common = 2 * fmax((double)stage->input->scale, (double)stage->input_b->scale);
    const qc_multiplier by_a = qc_multiplier_of(stage->input->scale / common, bits);
    const qc_multiplier by_b = qc_multiplier_of(stage->input_b->scale / common, bits);
    const qc_multiplier by_sum = qc_multiplier_of(common / FINE_STEPS / stage->output->scale, bits);
    for (size_t index = 0; index < both.count; index++) {
        const int64_t sum = qc_multiply_twice(steps_of_a(&both, index) * FINE_STEPS, by_a, ties) +
                            qc_multiply_twice(steps_of_b(&both, index) * FINE_STEPS, by_b, ties);
        const double steps = (double)qc_multiply_twice(sum, by_sum, ties);
        qc_quantizer_set(&quantizer, (qc_interval){steps, steps}, range, index);
    }
}

static void bound_naturally(const qc_stage *stage, operands both, qc_range range) {
    const qc_quantizer quantizer = qc_quantizer_of(stage);
    const add_factors factors = factors_of(stage);
    const double tolerance = error_units(stage, &quantizer) * QC_ROUNDING_UNIT;
    const double exact_limit = exact_up_to(stage, &quantizer);
    for (size_t index = 0; index < both.count; index++) {
        const double term_a = steps_of_a(&both, index) * factors.a;
        const double term_b = steps_of_b(&both, index) * factors.b;
        const double magnitude = fabs(term_a) + fabs(term_b);
        const double error =
            magnitude <= exact_limit
                ? 0
                : tolerance * magnitude + qc_zero_point_error(&quantizer, magnitude);
        qc_quantizer_set(&quantizer,
                         (qc_interval){term_a + term_b - error, term_a + term_b + error}, range,
                         index);
    }
}

static bool predict(const qc_stage *stage, void *const *values, qc_range range) {
    operands both = {.type = stage->input->type,
                     .a = values[stage->input->index],
                     .b = values[stage->input_b->index],
                     .zero_point_a = stage->input->zero_point,
                     .zero_point_b = stage->input_b->zero_point,
                     .count = qc_tensor_elements(stage->output)};
    if (stage->schemes & QC_SCHEME_BROADCAST) {
        /* The range has room for it: each element is read before its own end is written. */
        uint8_t *spread = range.highest;
        for (size_t index = 0; index < both.count; index++) {
            spread[index] = both.b[qc_broadcast_index(stage->input_b, stage->output, index)];
        }
        both.b = spread;
    }
    if (stage->kernel->rounding & QC_ROUNDING_TWICE) {
        bound_twice_rounded(stage, both, range);
    } else if (stage->kernel->multiplier_bits != 0) {
        bound_fixed_point(stage, both, range);
    } else {
        bound_naturally(stage, both, range);
    }
    return true;
}

/* Where a factor lies halfway between two multipliers, the kernel uses one or the other. With more
 * than two to choose from, they are as close as the host's own error, and the whole range stands.
 */
static void split(const qc_stage *stage, void *const *values, size_t index, qc_answers *answers) {
    if (stage->kernel->multiplier_bits == 0) {
        return;
    }
    const add_factors factors = factors_of(stage);
    const double largest = fmax(factors.a, fabs(factors.b));
    const qc_interval by_a = multipliers(stage, factors.a, largest);
    const qc_interval by_b = multipliers(stage, factors.b, largest);
    const double finest_step = ldexp(1, -shift_for(stage, largest * (1 - host_error_of(stage))));
    if (by_a.high - by_a.low > finest_step || by_b.high - by_b.low > finest_step) {
        return;
    }
    const qc_quantizer quantizer = qc_quantizer_of(stage);
    const qc_tensor *a = stage->input;
    const qc_tensor *b = stage->input_b;
    const double steps_a = qc_code_at(a->type, values[a->index], index) - a->zero_point;
    const double steps_b =
        qc_code_at(b->type, values[b->index], qc_broadcast_index(b, a, index)) - b->zero_point;
    for (int choice = 0; choice < 4; choice++) {
        const double sum = steps_a * (choice & 1 ? by_a.high : by_a.low) +
                           steps_b * (choice & 2 ? by_b.high : by_b.low);
        qc_quantizer_accept(&quantizer, (qc_interval){sum, sum}, answers);
    }
}

const qc_ref_op qc_ref_add = {
    .name = "add",
    .uses = QC_USES_INPUT_SCALE | QC_USES_INPUT_ZERO_POINT | QC_USES_SECOND_OPERAND |
            QC_USES_QUANTIZER | QC_USES_MULTIPLIER_BITS,
    .predict = predict,
    .split = split,
};
