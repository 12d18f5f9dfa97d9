#include "cases/data/scales.h"

#include "cases/data/draw.h"

#include <math.h>

/* Of the first and the last power of two from which a scale or a bias may start. */
#define LEAST_EXPONENT (-30)
#define GREATEST_EXPONENT 29
/* One step is then no fp16 denormal, and 255 steps still fit. */
#define LEAST_HALF_EXPONENT (-14)
#define GREATEST_HALF_EXPONENT 6

float qc_draw_extreme_scale(qc_random *random, qc_type type) {
    const int32_t least = type == QC_TYPE_F16 ? LEAST_HALF_EXPONENT : LEAST_EXPONENT;
    const int32_t greatest = type == QC_TYPE_F16 ? GREATEST_HALF_EXPONENT : GREATEST_EXPONENT;
    const int32_t exponent = qc_random_one_in(random, 2) ? least : greatest;
    return qc_draw_scale(random, QC_DATA_RANDOM, exponent, exponent);
}

/* The powers of two by which all of some values can be multiplied. */
typedef struct shift_room {
    int least, most;
} shift_room;

static shift_room room_of(const float *values, size_t count) {
    shift_room room = {INT16_MIN, INT16_MAX};
    for (size_t index = 0; index < count; index++) {
        const int exponent = values[index] == 0 ? LEAST_EXPONENT : ilogbf(values[index]);
        room.least =
            LEAST_EXPONENT - exponent > room.least ? LEAST_EXPONENT - exponent : room.least;
        room.most =
            GREATEST_EXPONENT - exponent < room.most ? GREATEST_EXPONENT - exponent : room.most;
    }
    return room;
}

static int within(int shift, shift_room room) {
    const int raised = shift < room.least ? room.least : shift;
    return raised > room.most ? room.most : raised;
}

static void shift_scale(qc_case *built, const qc_tensor *tensor, int shift) {
    qc_tensor_set_scale(qc_case_writable(built, tensor), ldexp(tensor->scale, shift));
}

typedef enum conv_ends {
    LEAST_INPUT, /* with the greatest weights, and the other way round */
    GREATEST_INPUT,
    LEAST_OUTPUT,
    GREATEST_OUTPUT,
    DEAD_CHANNELS /* as pruning leaves them: some weight scales far below the others */
} conv_ends;

void qc_conv_move_scales_to_ends(qc_case *built, const qc_stage *stage, qc_random *random) {
    const size_t filters = stage->weights->n;
    float *scales = built->values[stage->weight_scales->index];
    const bool has_float_bias = stage->bias && stage->bias->type == QC_TYPE_F32;
    float *bias = has_float_bias ? built->values[stage->bias->index] : NULL;
    const shift_room input = room_of(&stage->input->scale, 1);
    const shift_room weights = room_of(scales, filters);
    shift_room output = room_of(&stage->output->scale, 1);
    output.most = bias ? within(room_of(bias, filters).most, output) : output.most;

    const bool has_one_scale = (stage->schemes & QC_SCHEME_ONE_WEIGHT_SCALE) != 0;
    const conv_ends ends =
        qc_random_between(random, 0, has_one_scale ? GREATEST_OUTPUT : DEAD_CHANNELS);
    const int to_input[] = {input.least, input.most, output.least / 2, output.most / 2, 0};
    const int to_output[] = {input.least + weights.most, input.most + weights.least, output.least,
                             output.most, 0};
    const int input_shift = within(to_input[ends], input);
    const int weight_shift = within(within(to_output[ends], output) - input_shift, weights);
    shift_scale(built, stage->input, input_shift);
    shift_scale(built, stage->output, input_shift + weight_shift);
    for (size_t filter = 0; filter < filters; filter++) {
        const bool is_dead = ends == DEAD_CHANNELS && filter % 4 == 1;
        const int shift = is_dead ? room_of(&scales[filter], 1).least : weight_shift;
        scales[filter] = ldexpf(scales[filter], shift);
        if (bias) {
            bias[filter] = ldexpf(bias[filter], input_shift + shift);
        }
    }
}

void qc_add_move_scales_to_ends(qc_case *built, const qc_stage *stage, qc_random *random) {
    const float scales[] = {stage->input->scale, stage->input_b->scale, stage->output->scale};
    const shift_room room = room_of(scales, 3);
    const int shift = qc_random_one_in(random, 2) ? room.least : room.most;
    shift_scale(built, stage->input, shift);
    shift_scale(built, stage->input_b, shift);
    shift_scale(built, stage->output, shift);
}
