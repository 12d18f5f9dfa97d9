#include "cases/window/schemes.h"

#include "cases/scheme_draws.h"
#include "cases/window/constraints.h"
#include "cases/window/transposed.h"
#include "cases/window/window.h"
#include "ref/accumulate.h"

#include <math.h>

/* Of the draws above smoke's, one in this many is as deep as int32 allows. Old lavapipe cuts such
 * loops short. */
#define DEEPEST_EVERY 64

static qc_constraints deep(const qc_kernel *kernel, int32_t depth) {
    const bool depthwise = (kernel->flags & QC_KERNEL_ONLY_DEPTHWISE) != 0;
    return (qc_constraints){.groups = depthwise ? 3 : 1,
                            .batch = 1,
                            .group_inputs = depth,
                            .group_outputs = depthwise ? 3 : 9,
                            .height = 1,
                            .width = 5,
                            .taps = depthwise ? (int32_t)sqrt(depth) : 1};
}

static qc_constraints constraints_for(const qc_spec *spec, qc_random *random) {
    qc_constraints constraints = qc_constraints_any(random);
    if (spec->data == QC_DATA_PEAK && !qc_random_one_in(random, 3)) {
        return deep(spec->kernel, qc_random_between(random, 260, 1300));
    }
    if (spec->data == QC_DATA_CANCEL) {
        /* Padding would take products away from the border, and leave its bias uncancelled. */
        constraints.taps = qc_random_between(random, 1, 3);
    } else if (spec->data == QC_DATA_THRESHOLD || spec->data == QC_DATA_HALVES ||
               spec->data == QC_DATA_CLOSE) {
        /* Each channel is one try at an edge. */
        constraints.groups = qc_random_between(random, 1, 4);
        constraints.group_outputs = qc_random_between(random, 8, 20);
    }
    return constraints;
}

static void draw_options(qc_spec *spec, qc_random *random) {
    const uint32_t unaimed = QC_BIT(QC_DATA_RANDOM) | QC_BIT(QC_DATA_PEAK) | QC_BIT(QC_DATA_RUNS);
    if (unaimed & QC_BIT(spec->data) && qc_random_one_in(random, 4)) {
        const bool accumulators =
            spec->kernel->flags & QC_KERNEL_ACCUMULATORS && qc_random_one_in(random, 2);
        spec->options |= QC_BIT(accumulators ? QC_OPTION_ACCUMULATORS : QC_OPTION_NO_BIAS);
    }
    if (qc_random_one_in(random, 5) && !qc_spec_has(spec, QC_OPTION_ACCUMULATORS)) {
        spec->options |= QC_BIT(QC_OPTION_RELU);
    }
    qc_draw_zero_points(spec, random);
}

void qc_window_generate_schemes(qc_generator *generator, const qc_kernel *kernel) {
    const qc_counts counts = qc_scheme_counts(kernel);
    for (uint32_t draw = 0; draw < qc_generator_count(generator, counts); draw++) {
        qc_random random = qc_generator_random(generator, kernel, "schemes", draw);
        const qc_suite suite = qc_counts_suite(counts, draw);
        const bool deepest = suite != QC_SUITE_SMOKE && draw % DEEPEST_EVERY == 0;
        qc_spec spec = qc_generator_spec(generator, kernel);
        spec.data = deepest ? QC_DATA_PEAK : qc_scheme_draw_data(&spec, draw);
        draw_options(&spec, &random);
        qc_scheme_draw(&spec, &random, draw);
        const qc_constraints constraints = deepest
                                               ? deep(kernel, (int32_t)qc_max_depth(spec.schemes))
                                               : constraints_for(&spec, &random);
        spec.shape = qc_constraints_draw_shape(constraints, kernel, &random);
        qc_transposed_suit_options(&spec);
        qc_window_suit_bias(&spec);
        qc_layouts_choose(&spec, suite, draw);
        qc_generator_emit(generator, suite, spec);
    }
}
