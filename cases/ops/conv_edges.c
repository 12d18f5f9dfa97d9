#include "cases/ops/conv_edges.h"

#include "cases/data/draw.h"
#include "ref/accumulate.h"

#include <math.h>

/* With this many codes on one side of the zero point, results are aimed at that side too. */
#define LEAST_ROOM 16

double qc_conv_bias_room(const qc_case *built, const qc_stage *stage, size_t filter, int32_t sign) {
    const qc_tensor *input = stage->input;
    const qc_tensor *weights = stage->weights;
    const size_t depth = qc_tensor_elements(weights) / weights->n;
    const int32_t weight_zero_point = qc_weight_zero_point(stage, built->values, filter);
    int64_t reach = 0;
    for (size_t index = filter * depth; index < (filter + 1) * depth; index++) {
        const int64_t weight =
            (int64_t)sign *
            (qc_code_at(weights->type, built->values[weights->index], index) - weight_zero_point);
        const int32_t end = weight > 0 ? qc_type_most(input->type) : qc_type_least(input->type);
        reach += weight * (end - input->zero_point);
    }
    return fmax((double)(INT32_MAX - reach - 256), 0);
}

static double step_of(const qc_case *built, const qc_stage *stage, size_t filter) {
    const float *weight_scales = built->values[stage->weight_scales->index];
    return (double)stage->input->scale * weight_scales[filter];
}

void qc_conv_set_whole_bias(qc_case *built, const qc_stage *stage, size_t filter, double steps) {
    const qc_tensor *bias = stage->bias;
    qc_value_set(bias->type, built->values[bias->index], filter,
                 bias->type == QC_TYPE_I32 ? steps : steps * step_of(built, stage, filter));
}

/* The high product and the shift disagree with one rounding on 1 in 2^(shift + 1) results, so the
 * shift is short, and some factors shift left instead. Few bits in a factor make ties of both. */
static double draw_halves_factor(qc_random *random) {
    const int32_t kind = qc_random_between(random, 0, 3);
    const double mantissa = kind < 2 ? 1 + kind * 0.5 : qc_random_real(random, 1, 2);
    return ldexp(mantissa, qc_random_between(random, -4, 0));
}

/* So small that a sum near a tie has 20 to 31 bits, and the multiplier's last bit moves the sum at
 * which results step up. One in four lies by a power of two, where a multiplier carries. */
static double draw_threshold_factor(qc_random *random) {
    const double mantissa = qc_random_one_in(random, 4) ? 1 : qc_random_real(random, 1, 2);
    return ldexp(mantissa, qc_random_one_in(random, 3) ? qc_random_between(random, -23, -14) : -24);
}

/* A tie within the bounds, in steps from the zero point, that a bias can reach. */
static double draw_tie(const qc_case *built, const qc_stage *stage, size_t filter, double factor,
                       qc_random *random) {
    const qc_interval bounds = qc_stage_bounds(stage);
    const double above = bounds.high - stage->output->zero_point;
    const double below = stage->relu ? 0 : stage->output->zero_point - bounds.low;
    const int32_t drawn = qc_random_sign(random);
    const int32_t wider = above > below ? 1 : -1;
    const int32_t sign = fmin(above, below) < LEAST_ROOM ? wider : drawn;
    const double most =
        fmin(sign > 0 ? above : below, qc_conv_bias_room(built, stage, filter, sign) * factor - 1);
    return sign * (floor(qc_random_real(random, 0.5, 1) * fmax(most, 0)) + 0.5);
}

static void aim_bias(qc_case *built, const qc_stage *stage, size_t filter, qc_random *random) {
    const qc_tensor *output = stage->output;
    const double factor = step_of(built, stage, filter) / output->scale;
    const size_t pixels = (size_t)output->h * output->w;
    const size_t element = filter * pixels + qc_random_bits(random) % pixels;
    const double tie = draw_tie(built, stage, filter, factor, random);
    /* Near the zero point, results of both signs meet in one channel. */
    const double result = built->spec.data == QC_DATA_HALVES ? tie / 4 : tie;
    const double steps = round(result / factor) - qc_accumulate_one(stage, built->values, element);
    const double room = qc_conv_bias_room(built, stage, filter, steps < 0 ? -1 : 1);
    qc_conv_set_whole_bias(built, stage, filter, fmax(fmin(steps, room), -room));
}

void qc_conv_aim_at_edges(qc_case *built, qc_stage *stage, qc_random *random) {
    const bool halves = built->spec.data == QC_DATA_HALVES;
    qc_tensor *output = qc_case_writable(built, stage->output);
    const double ratio = qc_draw_scale(random, halves ? QC_DATA_EXACT : QC_DATA_RANDOM, 2, 4);
    qc_tensor_set_scale(output, stage->input->scale * ratio);
    const int32_t least = qc_type_least(output->type);
    const int32_t drawn = least + qc_random_between(random, 40, 215);
    const qc_zero_point wanted = built->spec.output_zero_point;
    output->zero_point = wanted.given ? wanted.value : drawn;
    if (stage->schemes & QC_SCHEME_CLAMP) {
        stage->output_min = least + qc_random_between(random, 1, 20);
        stage->output_max = qc_type_most(output->type) - qc_random_between(random, 1, 20);
    }

    float *weight_scales = built->values[stage->weight_scales->index];
    for (size_t filter = 0; filter < output->c; filter++) {
        const double factor = halves ? draw_halves_factor(random) : draw_threshold_factor(random);
        const bool shared = filter > 0 && stage->schemes & QC_SCHEME_ONE_WEIGHT_SCALE;
        weight_scales[filter] =
            shared ? weight_scales[0] : (float)(factor * output->scale / stage->input->scale);
        if (stage->bias) {
            aim_bias(built, stage, filter, random);
        }
    }
}
