#include "ref/op.h"
#include "ref/quantizer.h"

#include <math.h>

#define ADD_UNITS 4
/* Two 9-bit operands this far apart still sum within 24 bits. */
#define EXACT_RATIO 0x1p15

/* One rounding to the nearest fp32 on the host, with room for the products of such errors. */
#define HOST_ROUNDING 0x1.00001p-24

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
    const double natural = ADD_UNITS + (stage->alpha != 1 ? 1 : 0);
    if (quantizer->divides) {
        return natural + QC_DIVISION_UNITS;
    }
    return is_exact(stage) ? 0 : natural;
}

/* The host's own factors are off by two roundings, or three with alpha. */
static double host_error_of(const qc_stage *stage) {
    return has_exact_factors(stage) ? 0 : (stage->alpha != 1 ? 3 : 2) * HOST_ROUNDING;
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

static void bound_fixed_point(const qc_stage *stage, const int8_t *a, const int8_t *b,
                              double factor_a, double factor_b, qc_range range) {
    const qc_quantizer quantizer = qc_quantizer_of(stage);
    const double largest = fmax(factor_a, fabs(factor_b));
    const qc_interval by_a = multipliers(stage, factor_a, largest);
    const qc_interval by_b = multipliers(stage, factor_b, largest);
    const size_t count = qc_tensor_elements(stage->output);
    for (size_t index = 0; index < count; index++) {
        const int32_t steps_a = a[index] - stage->input->zero_point;
        const int32_t steps_b = b[index] - stage->input_b->zero_point;
        const double low = fmin(steps_a * by_a.low, steps_a * by_a.high) +
                           fmin(steps_b * by_b.low, steps_b * by_b.high);
        const double high = fmax(steps_a * by_a.low, steps_a * by_a.high) +
                            fmax(steps_b * by_b.low, steps_b * by_b.high);
        ((int8_t *)range.lowest)[index] = qc_quantizer_lowest(&quantizer, low);
        ((int8_t *)range.highest)[index] = qc_quantizer_highest(&quantizer, high);
    }
}

static void bound_naturally(const qc_stage *stage, const int8_t *a, const int8_t *b,
                            double factor_a, double factor_b, qc_range range) {
    const qc_quantizer quantizer = qc_quantizer_of(stage);
    const double tolerance = error_units(stage, &quantizer) * QC_ROUNDING_UNIT;
    const int32_t zero_point_a = stage->input->zero_point;
    const int32_t zero_point_b = stage->input_b->zero_point;
    int8_t *lowest = range.lowest;
    int8_t *highest = range.highest;
    const size_t count = qc_tensor_elements(stage->output);
    for (size_t index = 0; index < count; index++) {
        const double term_a = (a[index] - zero_point_a) * factor_a;
        const double term_b = (b[index] - zero_point_b) * factor_b;
        const double error = tolerance * (fabs(term_a) + fabs(term_b));
        lowest[index] = qc_quantizer_lowest(&quantizer, term_a + term_b - error);
        highest[index] = qc_quantizer_highest(&quantizer, term_a + term_b + error);
    }
}

static bool predict(const qc_stage *stage, void *const *values, qc_range range) {
    const add_factors factors = factors_of(stage);
    const int8_t *a = values[stage->input->index];
    const int8_t *b = values[stage->input_b->index];
    if (stage->kernel->multiplier_bits != 0) {
        bound_fixed_point(stage, a, b, factors.a, factors.b, range);
    } else {
        bound_naturally(stage, a, b, factors.a, factors.b, range);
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
    const double steps_a =
        qc_value_at(QC_TYPE_I8, values[stage->input->index], index) - stage->input->zero_point;
    const double steps_b =
        qc_value_at(QC_TYPE_I8, values[stage->input_b->index], index) - stage->input_b->zero_point;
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
