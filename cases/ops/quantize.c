#include "cases/data/draw.h"
#include "cases/data/scales.h"
#include "cases/schemes.h"
#include "cases/windowless/generate.h"
#include "cases/windowless/windowless.h"
#include "ref/floats.h"

#include <math.h>

static float step_away(float value, int32_t steps, qc_type type) {
    for (; steps > 0; steps--) {
        value = qc_float_above(nextafter((double)value, INFINITY), type);
    }
    for (; steps < 0; steps++) {
        value = qc_float_below(nextafter((double)value, -INFINITY), type);
    }
    return value;
}

static double draw_huge(qc_random *random, qc_type type) {
    const double size = qc_draw_scale(random, QC_DATA_RANDOM, 0, type == QC_TYPE_F16 ? 15 : 89);
    return (type == QC_TYPE_F16 ? fmin(size, QC_HALF_GREATEST) : size) * qc_random_sign(random);
}

static double draw_tiny(qc_random *random, qc_type type) {
    const double least_normal = type == QC_TYPE_F16 ? 0x1p-14 : 0x1p-126;
    const double size = qc_random_one_in(random, 8) ? 0 : qc_random_real(random, 0, least_normal);
    return size * qc_random_sign(random);
}

static float draw_input(qc_random *random, qc_data data, qc_type type, const qc_tensor *output) {
    /* A few steps past both ends of the type. */
    const double steps =
        qc_random_real(random, qc_type_least(output->type) - 4, qc_type_most(output->type) + 4) -
        output->zero_point;
    if (data == QC_DATA_EXACT) {
        return (float)(floor(steps * 4) / 4 * output->scale);
    }
    if (data == QC_DATA_CLOSE) {
        const double tie = qc_random_one_in(random, 8) ? 0.5 : floor(steps) + 0.5;
        const float near = qc_float_below(tie / output->inverse_scale, type);
        return step_away(near, qc_random_between(random, -5, 5), type);
    }
    if (data == QC_DATA_SATURATE && qc_random_one_in(random, 2)) {
        return qc_float_below(draw_huge(random, type), type);
    }
    if (data == QC_DATA_INFINITE && qc_random_one_in(random, 4)) {
        return INFINITY * (float)qc_random_sign(random);
    }
    if (data == QC_DATA_TINY && qc_random_one_in(random, 2)) {
        return qc_float_below(draw_tiny(random, type), type);
    }
    return qc_float_below(steps * output->scale, type);
}

static float draw_quantize_scale(qc_random *random, qc_data data, qc_type type) {
    if (data == QC_DATA_EXTREME) {
        return qc_draw_extreme_scale(random, type);
    }
    if (data == QC_DATA_CLOSE && qc_random_one_in(random, 2)) {
        return qc_draw_scale(random, QC_DATA_EXACT, -8, 2);
    }
    if (type == QC_TYPE_F16 && data == QC_DATA_SATURATE) {
        /* Small enough that the greatest fp16 values land past int32. */
        return qc_draw_scale(random, data, -18, -17);
    }
    if (type == QC_TYPE_F16 && data == QC_DATA_TINY) {
        /* A denormal is then under one step, so its two answers are neighbours. */
        return qc_draw_scale(random, data, -14, -14);
    }
    return qc_draw_scale(random, data, -8, 2);
}

static void fill(qc_case *built, qc_stage *stage, qc_random *random) {
    const qc_data data = built->spec.data;
    const qc_type type = stage->input->type;
    qc_tensor *output = qc_case_writable(built, stage->output);
    qc_tensor_set_scale(output, draw_quantize_scale(random, data, type));
    const qc_zero_point wanted = qc_signed_zero_point(built->spec.output_zero_point, output->type);
    output->zero_point =
        qc_draw_zero_point(random, wanted) + qc_type_least(output->type) - INT8_MIN;
    float *values = built->values[stage->input->index];
    const size_t count = qc_tensor_elements(output);
    for (size_t index = 0; index < count; index++) {
        values[index] = draw_input(random, data, type, output);
    }
}

static void build(qc_case *built) {
    qc_windowless_build(built, qc_float_type(&built->spec), qc_output_type(built->spec.schemes));
}

const qc_case_op qc_case_quantize = {
    QC_WINDOWLESS_OP_MEMBERS,
    .name = "quantize",
    .kernel_op = QC_OP_QUANTIZE,
    .first_interface = 1,
    .layout_count = 2,
    .options = QC_BIT(QC_OPTION_F16) | QC_BIT(QC_OPTION_REPEAT),
    .schemes = QC_ACTIVATION_SCHEMES,
    .data = QC_BIT(QC_DATA_EXACT) | QC_BIT(QC_DATA_CLOSE) | QC_BIT(QC_DATA_SATURATE) |
            QC_BIT(QC_DATA_TINY) | QC_BIT(QC_DATA_EXTREME) | QC_BIT(QC_DATA_BESIDE) |
            QC_BIT(QC_DATA_INFINITE),
    .has_output_zero_point = true,
    .facets = qc_windowless_facets,
    .build = build,
    .kinds = qc_windowless_kinds,
    .fill = fill,
    .unsupported = qc_unsupported_float_type,
};
