#include "cases/data/draw.h"
#include "cases/data/fit.h"
#include "cases/data/scales.h"
#include "cases/facets.h"
#include "cases/schemes.h"
#include "cases/windowless/generate.h"
#include "cases/windowless/windowless.h"

#include <math.h>

static bool normalize(qc_spec *spec, qc_error *error) {
    (void)error;
    if (qc_spec_has(spec, QC_OPTION_CONSTANT_B)) {
        spec->input_b_layout = QC_LAYOUT_NCHW;
    }
    return true;
}

static void build(qc_case *built) {
    const qc_spec *spec = &built->spec;
    const qc_shape *shape = &spec->shape;
    const qc_type type = qc_input_type(spec->schemes);
    const qc_role role_b =
        qc_spec_has(spec, QC_OPTION_CONSTANT_B) ? QC_ROLE_CONSTANT : QC_ROLE_INPUT;
    const qc_tensor *a = qc_case_add_tensor(
        built, "input", qc_input_tensor(shape, QC_ROLE_INPUT, type, spec->input_layout));
    qc_tensor part = qc_input_tensor(shape, role_b, type, spec->input_b_layout);
    uint32_t *const sizes[] = {&part.n, &part.c, &part.h, &part.w};
    for (uint32_t axis = 0; axis < 4; axis++) {
        *sizes[axis] = spec->broadcast_axes & QC_BIT(axis) ? 1 : *sizes[axis];
    }
    const qc_tensor *b = qc_case_add_tensor(built, "input_b", part);
    const qc_tensor *output = qc_case_add_tensor(
        built, "output", qc_input_tensor(shape, QC_ROLE_OUTPUT, type, spec->output_layout));
    qc_case_add_stage(built, spec->kernel, a, output)->input_b = b;
}

static float draw_alpha(qc_random *random, qc_data data) {
    const float size = qc_draw_scale(random, data, -2, 1);
    const float alpha = size * (float)qc_random_sign(random);
    return alpha == 1 ? 2 : alpha;
}

/* The code on the other side of the range: 127 for -128. */
static int32_t mirror(int32_t code, bool wanted) {
    return wanted ? -1 - code : code;
}

static void make_cancel(qc_case *built, const qc_stage *stage, qc_random *random) {
    const qc_tensor *a = stage->input;
    qc_tensor *b = qc_case_writable(built, stage->input_b);
    const int8_t *codes_a = built->values[a->index];
    int8_t *codes_b = built->values[b->index];
    for (size_t index = 0; index < qc_tensor_elements(a); index++) {
        codes_b[index] = qc_clamp_code(mirror(codes_a[index], stage->alpha > 0) +
                                       qc_random_between(random, -2, 2));
    }
    b->zero_point = mirror(a->zero_point, stage->alpha > 0);
    qc_tensor_set_scale(b, a->scale / fabsf(stage->alpha) * qc_random_real(random, 1.004, 1.02));
}

static void draw_operands(qc_case *built, const qc_stage *stage, qc_random *random) {
    const qc_spec *spec = &built->spec;
    qc_tensor *a = qc_case_writable(built, stage->input);
    qc_tensor *b = qc_case_writable(built, stage->input_b);
    qc_draw_codes(random, spec->data, built->values[a->index], qc_tensor_elements(a));
    qc_draw_codes(random, spec->data, built->values[b->index], qc_tensor_elements(b));
    qc_tensor_set_scale(a, qc_draw_scale(random, spec->data, -8, -2));
    qc_tensor_set_scale(b, a->scale * qc_draw_scale(random, spec->data, -2, 1));
    /* With no bias, only the operands can put the sums on the open side of a given zero point. */
    const qc_zero_point output = qc_signed_zero_point(spec->output_zero_point, stage->output->type);
    const qc_zero_point input = qc_signed_zero_point(spec->input_zero_point, a->type);
    a->zero_point = qc_draw_zero_point(random, input.given ? input : output);
    b->zero_point = mirror(qc_draw_zero_point(random, output), stage->alpha < 0);
    if (spec->data == QC_DATA_CANCEL) {
        make_cancel(built, stage, random);
    }
    if (spec->input_b_zero_point.given) {
        b->zero_point = qc_signed_zero_point(spec->input_b_zero_point, b->type).value;
    }
    qc_store_codes(built, a, stage->schemes & QC_SCHEME_SYMMETRIC);
    qc_store_codes(built, b, stage->schemes & QC_SCHEME_SYMMETRIC);
}

static void fill(qc_case *built, qc_stage *stage, qc_random *random) {
    const qc_tensor *a = stage->input;
    const qc_tensor *b = stage->input_b;
    if (qc_spec_has(&built->spec, QC_OPTION_ALPHA)) {
        stage->alpha = draw_alpha(random, built->spec.data);
    }
    if (a->role != QC_ROLE_OUTPUT) {
        draw_operands(built, stage, random);
    }
    const double scale_b = (double)stage->alpha * b->scale;
    qc_samples samples = {.step = fmin(a->scale, fabs(scale_b)) /
                                  (built->spec.data == QC_DATA_CANCEL ? 64 : 1)};
    qc_samples_pick(&samples, random, stage->output);
    for (size_t index = 0; index < samples.count; index++) {
        const size_t element = samples.elements[index];
        const size_t element_b = qc_broadcast_index(b, a, element);
        samples.values[index] =
            (qc_value_at(a->type, built->values[a->index], element) - a->zero_point) * a->scale +
            (qc_value_at(b->type, built->values[b->index], element_b) - b->zero_point) * scale_b;
    }
    qc_fit_output(built, stage, &samples, random);
    if (built->spec.data == QC_DATA_SATURATE) {
        /* Either a little too fine, or so fine that the results pass int32. */
        qc_tensor *output = qc_case_writable(built, stage->output);
        const bool far = qc_random_one_in(random, 2);
        qc_tensor_set_scale(qc_case_writable(built, a), ldexp(a->scale, far ? 20 : 0));
        qc_tensor_set_scale(qc_case_writable(built, b), ldexp(b->scale, far ? 20 : 0));
        qc_tensor_set_scale(output, ldexp(output->scale, far ? -8 : -2));
    } else if (built->spec.data == QC_DATA_BOUNDS) {
        qc_tensor_set_scale(qc_case_writable(built, stage->output), stage->output->scale / 2);
    } else if (built->spec.data == QC_DATA_EXTREME) {
        qc_add_move_scales_to_ends(built, stage, random);
    }
}

static void facets_of(const qc_spec *spec, qc_facets facets) {
    qc_windowless_facets(spec, facets);
    qc_facet_flag(facets, "alpha", qc_spec_has(spec, QC_OPTION_ALPHA));
    qc_facet_flag(facets, "constant_b", qc_spec_has(spec, QC_OPTION_CONSTANT_B));
    qc_facet_flag(facets, "operand_layouts_differ",
                  !qc_spec_has(spec, QC_OPTION_CONSTANT_B) &&
                      spec->input_layout != spec->input_b_layout);
}

const qc_case_op qc_case_add = {
    QC_WINDOWLESS_OP_MEMBERS,
    .name = "add",
    .kernel_op = QC_OP_ADD,
    .first_interface = 1,
    .layout_count = 3,
    .options = QC_BIT(QC_OPTION_CONSTANT_B) | QC_BIT(QC_OPTION_ALPHA) | QC_BIT(QC_OPTION_REPEAT),
    .schemes = QC_ACTIVATION_SCHEMES | QC_SCHEME_CLAMP | QC_SCHEME_BROADCAST,
    .data = QC_BIT(QC_DATA_EXACT) | QC_BIT(QC_DATA_RUNS) | QC_BIT(QC_DATA_CANCEL) |
            QC_BIT(QC_DATA_SATURATE) | QC_BIT(QC_DATA_BOUNDS) | QC_BIT(QC_DATA_EXTREME) |
            QC_BIT(QC_DATA_BESIDE),
    .has_input_zero_point = true,
    .has_output_zero_point = true,
    .normalize = normalize,
    .build = build,
    .fill = fill,
    .kinds = qc_windowless_kinds,
    .facets = facets_of,
};
