/* Data for the ops that read or write floats. */
#include "ref/floats.h"
#include "cases/data/data.h"

#include <math.h>

#define HALF_GREATEST 65504.0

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
    return (type == QC_TYPE_F16 ? fmin(size, HALF_GREATEST) : size) * qc_random_sign(random);
}

static double draw_tiny(qc_random *random, qc_type type) {
    const double least_normal = type == QC_TYPE_F16 ? 0x1p-14 : 0x1p-126;
    const double size = qc_random_one_in(random, 8) ? 0 : qc_random_real(random, 0, least_normal);
    return size * qc_random_sign(random);
}

static float draw_input(qc_random *random, qc_data data, qc_type type, const qc_tensor *output) {
    /* A few steps past both ends of int8. */
    const double steps = qc_random_real(random, INT8_MIN - 4, INT8_MAX + 4) - output->zero_point;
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
    if (data == QC_DATA_TINY && qc_random_one_in(random, 2)) {
        return qc_float_below(draw_tiny(random, type), type);
    }
    return qc_float_below(steps * output->scale, type);
}

static float draw_quantize_scale(qc_random *random, qc_data data, qc_type type) {
    if (data == QC_DATA_CLOSE && qc_random_one_in(random, 2)) {
        return qc_draw_scale(random, QC_DATA_EXACT, -8, 2);
    }
    if (type == QC_TYPE_F16 && data == QC_DATA_SATURATE) {
        /* Small enough that the greatest fp16 values land past int32. */
        return qc_draw_scale(random, data, -18, -17);
    }
    if (type == QC_TYPE_F16 && data == QC_DATA_TINY) {
        /* A denormal is then under one step, so that flushed or not it has two answers at most. */
        return qc_draw_scale(random, data, -14, -14);
    }
    return qc_draw_scale(random, data, -8, 2);
}

void qc_fill_quantize(qc_case *built, qc_stage *stage, qc_random *random) {
    const qc_data data = built->spec.data;
    const qc_type type = stage->input->type;
    qc_tensor *output = qc_case_own(built, stage->output);
    qc_tensor_set_scale(output, draw_quantize_scale(random, data, type));
    output->zero_point = qc_draw_zero_point(random, built->spec.output_zero_point);
    float *values = built->values[stage->input->index];
    const size_t count = qc_tensor_elements(output);
    for (size_t index = 0; index < count; index++) {
        values[index] = draw_input(random, data, type, output);
    }
}

void qc_fill_dequantize(qc_case *built, qc_stage *stage, qc_random *random) {
    qc_tensor *input = qc_case_own(built, stage->input);
    if (input->role == QC_ROLE_OUTPUT) {
        return;
    }
    const qc_data data = built->spec.data;
    qc_draw_codes(random, data, built->values[input->index], qc_tensor_elements(input));
    input->zero_point = qc_draw_zero_point(random, built->spec.input_zero_point);
    /* 255 steps of the greatest scale still fit fp16, and one step of the least is no denormal. */
    qc_tensor_set_scale(input, data == QC_DATA_TINY ? qc_draw_scale(random, data, -21, -18)
                                                    : qc_draw_scale(random, data, -13, 7));
}

static void draw_half_floats(qc_random *random, qc_data data, float *values, size_t count) {
    for (size_t index = 0; index < count; index++) {
        /* Whole numbers large enough that a sum kept in fp16 would round; never a denormal. */
        const double drawn = data == QC_DATA_EXACT ? qc_random_between(random, -48, 48)
                                                   : qc_random_real(random, -2, 2);
        values[index] =
            qc_float_is_tiny(drawn, QC_TYPE_F16) ? 0 : qc_float_below(drawn, QC_TYPE_F16);
    }
}

void qc_fill_float_conv(qc_case *built, qc_stage *stage, qc_random *random) {
    const qc_tensor *const operands[] = {stage->input, stage->weights};
    for (int index = 0; index < 2; index++) {
        draw_half_floats(random, built->spec.data, built->values[operands[index]->index],
                         qc_tensor_elements(operands[index]));
    }
}
