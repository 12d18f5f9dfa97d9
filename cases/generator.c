#include "cases/generator.h"

#include "cases/name.h"
#include "cases/redraw.h"
#include "cases/schemes.h"
#include "cases/support.h"
#include "ref/layout.h"

uint32_t qc_generator_count(const qc_generator *generator, qc_counts counts) {
    const uint32_t by_suite[] = {counts.smoke, counts.standard, counts.full};
    return by_suite[generator->suite];
}

qc_suite qc_counts_suite(qc_counts counts, uint32_t draw) {
    if (draw < counts.smoke) {
        return QC_SUITE_SMOKE;
    }
    return draw < counts.standard ? QC_SUITE_STANDARD : QC_SUITE_FULL;
}

qc_spec qc_generator_spec(const qc_generator *generator, const qc_kernel *kernel) {
    return (qc_spec){.op = generator->op, .catalogue = generator->catalogue, .kernel = kernel};
}

qc_random qc_generator_random(const qc_generator *generator, const qc_kernel *kernel,
                              const char *kind, uint32_t draw) {
    const uint64_t op = qc_hash_text(generator->variation, generator->op->name);
    const uint64_t family = qc_hash_text(op, qc_kernel_family(kernel));
    return (qc_random){qc_hash_number(qc_hash_text(family, kind), draw)};
}

bool qc_generator_suit(const qc_generator *generator, qc_spec *spec) {
    if (qc_spec_tests_compiler(spec)) {
        /* These have no schemes and no limits, and to check a program would mean drawing it. */
        return true;
    }
    qc_spec_suit_schemes(spec);
    if (!qc_spec_is_runnable(spec)) {
        return false;
    }
    if (!generator->as_drawn) {
        spec->catalogue = generator->whole_catalogue;
        (void)qc_spec_redraw(spec);
        spec->catalogue = generator->catalogue;
    }
    return true;
}

void qc_generator_emit(qc_generator *generator, qc_suite smallest, qc_spec spec) {
    if (smallest > generator->suite || !qc_generator_suit(generator, &spec)) {
        return;
    }
    char name[QC_NAME_CAPACITY];
    qc_spec_print(&spec, name);
    const uint32_t before = generator->names.count;
    if (qc_dictionary_add(&generator->names, name) > before) {
        spec.catalogue = generator->whole_catalogue;
        spec.since = generator->version;
        generator->sink(generator->user, &spec);
    }
}

int32_t qc_size_near_edge(int32_t edge, uint32_t which) {
    const int32_t sizes[QC_EDGE_SIZES] = {edge > 1 ? edge - 1 : 1, edge, edge + 1, 2 * edge,
                                          2 * edge + 2};
    return sizes[which % QC_EDGE_SIZES];
}

static uint32_t bit_count(uint32_t mask) {
    return mask == 0 ? 1 : (uint32_t)__builtin_popcount(mask);
}

uint32_t qc_layouts_count(const qc_spec *spec) {
    const uint32_t inputs = bit_count(spec->kernel->input_layouts);
    return inputs * bit_count(spec->kernel->output_layouts) *
           (spec->op->layout_count == 3 ? inputs : 1);
}

static void set_layouts(qc_spec *spec, uint32_t input, uint32_t input_b, uint32_t output) {
    spec->input_layout = qc_rotate_bits(spec->kernel->input_layouts, input);
    spec->output_layout = qc_rotate_bits(spec->kernel->output_layouts, output);
    if (spec->op->layout_count == 3) {
        spec->input_b_layout = qc_rotate_bits(spec->kernel->input_layouts, input_b);
    }
}

void qc_layouts_rotate(qc_spec *spec, uint32_t turn) {
    const uint32_t inputs = bit_count(spec->kernel->input_layouts);
    const uint32_t outputs = bit_count(spec->kernel->output_layouts);
    /* Every layout changes from one turn to the next, so that a short list meets them all. */
    const uint32_t input = turn % inputs;
    set_layouts(spec, input, input + turn / inputs / outputs, input + turn / inputs);
}

void qc_layouts_rotate_few(qc_spec *spec, uint32_t turn) {
    const uint32_t inputs = bit_count(spec->kernel->input_layouts);
    const uint32_t outputs = bit_count(spec->kernel->output_layouts);
    const qc_family_place form = qc_kernel_place(spec->catalogue, spec->kernel);
    const uint32_t share = qc_divide_up(inputs > outputs ? inputs : outputs, form.count);
    const uint32_t input = form.position + turn % share * form.count;
    set_layouts(spec, input, input + 2, input + 1);
}

void qc_layouts_choose(qc_spec *spec, qc_suite smallest, uint32_t turn) {
    if (smallest == QC_SUITE_SMOKE) {
        qc_layouts_rotate_few(spec, turn);
    } else {
        qc_layouts_rotate(spec, turn);
    }
}

static qc_zero_point draw_zero_point(qc_random *random) {
    static const int32_t values[] = {INT8_MIN, INT8_MAX, 0};
    const int32_t choice = qc_random_between(random, 0, 14);
    return choice < 3 ? (qc_zero_point){true, values[choice]} : (qc_zero_point){0};
}

void qc_draw_zero_points(qc_spec *spec, qc_random *random) {
    if (spec->op->has_input_zero_point && spec->data != QC_DATA_PEAK &&
        spec->data != QC_DATA_CANCEL) {
        spec->input_zero_point = draw_zero_point(random);
    }
    /* Without a bias to move them, or after ReLU, an extreme one would saturate most outputs. */
    const uint32_t unmovable =
        QC_BIT(QC_OPTION_NO_BIAS) | QC_BIT(QC_OPTION_RELU) | QC_BIT(QC_OPTION_ACCUMULATORS);
    if (spec->op->has_output_zero_point && !(spec->options & unmovable)) {
        spec->output_zero_point = draw_zero_point(random);
    }
}

qc_data qc_data_rotate(const qc_spec *spec, uint32_t turn) {
    return qc_rotate_bits((spec->op->data & QC_DATA_OF_VERSION_1) | QC_BIT(QC_DATA_RANDOM), turn);
}
