#include "cases/scheme_draws.h"

#include "cases/schemes.h"
#include "util/memory.h"

#define DRAWS_ALONE 4

static uint32_t optional_schemes(const qc_kernel *kernel) {
    return kernel->schemes & ~kernel->required_schemes;
}

static uint32_t draws_alone(const qc_kernel *kernel) {
    return DRAWS_ALONE * (uint32_t)__builtin_popcount(optional_schemes(kernel));
}

qc_counts qc_scheme_counts(const qc_kernel *kernel) {
    if (!qc_kernel_schemes(kernel) && !kernel->rounding &&
        !qc_kernel_scales_in_fixed_point(kernel)) {
        return (qc_counts){0};
    }
    const uint32_t smoke = 64 + 2 * draws_alone(kernel);
    return (qc_counts){smoke, 5 * smoke, 50 * smoke};
}

qc_data qc_scheme_draw_data(const qc_spec *spec, uint32_t draw) {
    /* An odd count, so that they do not keep step with the layouts. */
    static const qc_data kinds[] = {
        QC_DATA_EXACT,  QC_DATA_THRESHOLD, QC_DATA_PEAK,    QC_DATA_HALVES,    QC_DATA_BOUNDS,
        QC_DATA_RANDOM, QC_DATA_RUNS,      QC_DATA_EXACT,   QC_DATA_THRESHOLD, QC_DATA_CLOSE,
        QC_DATA_BOUNDS, QC_DATA_CANCEL,    QC_DATA_SATURATE};
    const qc_data data = kinds[draw % QC_COUNT(kinds)];
    return draw >= draws_alone(spec->kernel) && spec->op->data & QC_BIT(data) ? data
                                                                              : QC_DATA_RANDOM;
}

uint32_t qc_scheme_mixture(const qc_spec *spec, qc_random *random) {
    uint32_t schemes = 0;
    for (const uint32_t *group = qc_scheme_groups; *group; group++) {
        const uint32_t taken = qc_kernel_schemes(spec->kernel) & *group;
        const int32_t choices = __builtin_popcount(taken);
        /* A float output has no rounding to aim at, and bounds are mostly those of a clamp. */
        int32_t plain = *group == QC_FLOAT_OUTPUTS ? 4 * choices : 1;
        if (*group == QC_SCHEME_CLAMP && spec->data == QC_DATA_BOUNDS) {
            plain = qc_random_one_in(random, 2);
        }
        const int32_t choice = choices ? qc_random_between(random, 0, choices + plain - 1) : 0;
        schemes |= choice < choices ? QC_BIT(qc_rotate_bits(taken, choice)) : 0;
    }
    return schemes;
}

void qc_scheme_draw(qc_spec *spec, qc_random *random, uint32_t draw) {
    const uint32_t schemes = draw < draws_alone(spec->kernel)
                                 ? QC_BIT(qc_rotate_bits(optional_schemes(spec->kernel), draw))
                                 : qc_scheme_mixture(spec, random);
    spec->broadcast_axes = qc_random_between(random, 1, 15);
    qc_spec_set_schemes(spec, schemes);
    qc_spec_suit_schemes(spec);
}
