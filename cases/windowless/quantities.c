/* The sizes of a tensor with no window, for experiments. */
#include "cases/quantities.h"
#include "cases/windowless/windowless.h"
#include "ref/layout.h"

enum { BATCH, CHANNELS, HEIGHT, WIDTH, RANK, PIXELS, ELEMENTS };

static int64_t get(const qc_reading *reading, int which) {
    const qc_tensor *input = reading->stage->input;
    const int64_t values[] = {input->n,
                              input->c,
                              input->h,
                              input->w,
                              input->rank,
                              (int64_t)input->h * input->w,
                              (int64_t)qc_tensor_elements(input)};
    return values[which];
}

static bool set(const qc_quantities *quantities, qc_spec *spec, int which, int64_t value) {
    (void)quantities;
    if (value < 1 || value > (which == RANK ? 4 : QC_MAX_SIZE)) {
        return false;
    }
    const qc_shape *shape = &spec->shape;
    int32_t sizes[] = {shape->batch, shape->input_channels, shape->height.input, shape->width.input,
                       shape->rank};
    sizes[which] = (int32_t)value;
    if (which != RANK && value > 1 && sizes[RANK] < 4 - which) {
        sizes[RANK] = 4 - which;
    }
    for (int axis = 0; axis < 4 - sizes[RANK]; axis++) {
        sizes[axis] = 1;
    }
    spec->shape = qc_shape_plain(sizes[BATCH], sizes[CHANNELS], sizes[HEIGHT], sizes[WIDTH]);
    spec->shape.rank = sizes[RANK];
    return true;
}

#define SIZE(which, most) QC_QUANTITY_SIZE, which, get, set, 1, most, .plain = 1

const qc_quantity qc_windowless_sizes[] = {
    {"the batch", SIZE(BATCH, 6)},
    {"the channel count", SIZE(CHANNELS, 70), .unit = QC_UNIT_CHANNELS},
    {"the height", SIZE(HEIGHT, 40), .unit = QC_UNIT_PIXELS},
    {"the width", SIZE(WIDTH, 70), .unit = QC_UNIT_PIXELS},
    {"the rank", QC_QUANTITY_SUMMARY, RANK, get, set, 1, 4, .plain = 4},
    {"the pixel count", QC_QUANTITY_SUMMARY, PIXELS, .get = get},
    {"the element count", QC_QUANTITY_SUMMARY, ELEMENTS, .get = get},
    {0}};
