#include "ref/quantizer.h"
#include "ref/ref.h"

#include <math.h>

#define ADD_UNITS 4
/* Two 9-bit operands this far apart still sum within 24 bits. */
#define EXACT_RATIO 0x1p15

static bool is_exact(const qc_stage *stage) {
    const double ratio = fabs((double)stage->alpha * stage->input_b->scale / stage->input->scale);
    return qc_is_power_of_two(stage->input->scale) && qc_is_power_of_two(stage->input_b->scale) &&
           qc_is_power_of_two(stage->alpha) && qc_is_power_of_two(stage->output->inverse_scale) &&
           ratio <= EXACT_RATIO && ratio >= 1 / EXACT_RATIO;
}

static double error_units(const qc_stage *stage, const qc_quantizer *quantizer) {
    const double natural = ADD_UNITS + (stage->alpha != 1 ? 1 : 0);
    if (quantizer->divides) {
        return natural + QC_DIVISION_UNITS;
    }
    return is_exact(stage) ? 0 : natural;
}

bool qc_ref_add(const qc_stage *stage, void *const *values, qc_range range) {
    const qc_quantizer quantizer = qc_quantizer_of(stage);
    const double tolerance = error_units(stage, &quantizer) * QC_ROUNDING_UNIT;
    const double inverse_scale = stage->output->inverse_scale;
    const double factor_a = inverse_scale * stage->input->scale;
    const double factor_b = inverse_scale * stage->input_b->scale * stage->alpha;
    const int32_t zero_point_a = stage->input->zero_point;
    const int32_t zero_point_b = stage->input_b->zero_point;
    const int8_t *a = values[stage->input->index];
    const int8_t *b = values[stage->input_b->index];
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
    return true;
}
