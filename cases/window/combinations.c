#include "cases/window/combinations.h"

#include "cases/limits.h"
#include "cases/window/levels.h"
#include "cases/window/window.h"

#include <string.h>

static bool have_same_limits(const qc_kernel *a, const qc_kernel *b) {
    return a->needs == b->needs && a->input_channel_multiple == b->input_channel_multiple &&
           a->output_channel_multiple == b->output_channel_multiple &&
           a->group_input_multiple == b->group_input_multiple &&
           a->group_output_multiple == b->group_output_multiple &&
           a->width_multiple == b->width_multiple && a->most_taps == b->most_taps &&
           a->most_stride == b->most_stride;
}

qc_suite qc_combination_suite(const qc_generator *generator, const qc_kernel *kernel,
                              qc_suite suite) {
    for (const qc_kernel *const *earlier = generator->catalogue->kernels; *earlier != kernel;
         earlier++) {
        if ((*earlier)->op == kernel->op && (*earlier)->flags == kernel->flags &&
            have_same_limits(*earlier, kernel) &&
            strcmp(qc_kernel_family(*earlier), qc_kernel_family(kernel)) == 0) {
            return suite == QC_SUITE_SMOKE ? QC_SUITE_STANDARD : QC_SUITE_FULL;
        }
    }
    return suite;
}

void qc_combination_draw_options(qc_spec *spec, qc_random *random) {
    /* A window of padding gives the bias alone, so without one most outputs could be equal. */
    const bool is_sparse = qc_window_reading_share(&spec->shape) < 0.75;
    if (qc_random_one_in(random, 6) && !is_sparse && spec->data != QC_DATA_CLOSE) {
        spec->options |= QC_BIT(QC_OPTION_NO_BIAS);
    }
    if (qc_random_one_in(random, 3) && !is_sparse) {
        spec->options |= QC_BIT(QC_OPTION_RELU);
    }
    if (qc_random_one_in(random, 2) && spec->kernel->flags & QC_KERNEL_ALL_DEPTH_ORDERS) {
        spec->options |= QC_BIT(QC_OPTION_WINDOW_ORDER);
    }
    spec->options &= spec->op->options;
    qc_window_suit_bias(spec);
    qc_draw_zero_points(spec, random);
}

typedef struct combining {
    qc_generator *generator;
    qc_spec blank; /* with the kernel, and any of its layouts */
    uint32_t kept;
} combining;

static qc_suite suite_of(const combining *self, uint32_t strength) {
    return qc_combination_suite(self->generator, self->blank.kernel,
                                strength == 2 ? QC_SUITE_SMOKE : QC_SUITE_STANDARD);
}

static bool draw(void *user, qc_levels *levels, qc_random *random, qc_spec *spec) {
    const combining *self = user;
    *spec = self->blank;
    if (!qc_window_draw_levels(spec, levels, random)) {
        return false;
    }
    qc_combination_draw_options(spec, random);
    /* Only the stated limits: most draws are thrown away, and asking a backend takes long. */
    qc_generator unasked = *self->generator;
    unasked.whole_catalogue = unasked.catalogue;
    if (!qc_generator_suit(&unasked, spec)) {
        return false;
    }
    *levels = qc_window_levels(spec);
    return true;
}

static void settle(void *user, qc_levels *levels, qc_spec *spec) {
    const combining *self = user;
    if (!self->generator->as_drawn && qc_generator_suit(self->generator, spec)) {
        *levels = qc_window_levels(spec);
    }
}

static void keep(void *user, uint32_t strength, const qc_spec *drawn) {
    combining *self = user;
    qc_spec spec = *drawn;
    qc_layouts_choose(&spec, suite_of(self, strength), self->kept++);
    qc_generator_emit(self->generator, suite_of(self, strength), spec);
}

void qc_window_generate_combinations(qc_generator *generator, const qc_kernel *kernel) {
    combining self = {.generator = generator, .blank = qc_generator_spec(generator, kernel)};
    qc_layouts_rotate(&self.blank, 0);
    if (suite_of(&self, 2) > generator->suite) {
        return;
    }
    qc_covering covering = qc_window_covering();
    /* Within stated limits, few draws keep the levels that they aimed at. */
    covering.attempts = !generator->as_drawn && qc_kernel_states_limits(kernel) ? 2000 : 400;
    covering.draw = draw;
    covering.settle = settle;
    covering.keep = keep;
    covering.user = &self;
    qc_covering_generate(&covering, suite_of(&self, 3) > generator->suite ? 2 : 3,
                         qc_generator_random(generator, kernel, "combinations", 0));
}
