#include "ref/columns.h"

#include <string.h>

qc_product qc_product_of(const qc_stage *stage) {
    const qc_tensor *weights = stage->weights;
    return (qc_product){.slices = (size_t)stage->input->n * stage->groups,
                        .filters = weights->n / stage->groups,
                        .depth = (size_t)weights->c * weights->h * weights->w,
                        .pixels = (size_t)stage->output->h * stage->output->w};
}

static int64_t clamp(int64_t value, int64_t least, int64_t most) {
    if (value < least) {
        return least;
    }
    return value > most ? most : value;
}

void qc_columns_widen(const qc_tensor *tensor, const void *values, size_t first, size_t stride,
                      size_t count, float *restrict out) {
    const int32_t zero_point = tensor->zero_point;
    if (!qc_type_is_code(tensor->type)) {
        for (size_t index = 0; index < count; index++) {
            out[index] = ((const float *)values)[first + index * stride];
        }
        return;
    }
    const qc_type type = tensor->type;
    const uint8_t *codes = (const uint8_t *)values + first;
    if (stride == 1) {
        for (size_t index = 0; index < count; index++) {
            out[index] = (float)(qc_code_at(type, codes, index) - zero_point);
        }
        return;
    }
    for (size_t index = 0; index < count; index++) {
        out[index] = (float)(qc_code_at(type, codes, index * stride) - zero_point);
    }
}

static void gather_row(const qc_stage *stage, const void *values, size_t plane, size_t tap,
                       qc_tile tile, float *out) {
    const qc_tensor *input = stage->input;
    const int64_t width = stage->output->w;
    const int64_t stride = stage->width.stride;
    const int64_t top =
        (int64_t)(tap / stage->width.taps) * stage->height.dilation - stage->height.pad_before;
    const int64_t left =
        (int64_t)(tap % stage->width.taps) * stage->width.dilation - stage->width.pad_before;
    const int64_t inside_from = qc_first_step_at(0, left, stride);
    const int64_t inside_to = qc_first_step_at(input->w, left, stride);

    memset(out, 0, tile.pixels * sizeof *out);
    const int64_t first = (int64_t)tile.first_pixel;
    const int64_t end = first + (int64_t)tile.pixels;
    for (int64_t row = first / width; row * width < end; row++) {
        const int64_t y = row * stage->height.stride + top;
        const int64_t last = clamp(end - row * width, 0, width);
        const int64_t from = clamp(inside_from, clamp(first - row * width, 0, width), last);
        const int64_t to = clamp(inside_to, from, last);
        if (y >= 0 && y < input->h && from < to) {
            qc_columns_widen(input, values,
                             (plane * input->h + y) * input->w + (left + from * stride), stride,
                             to - from, out + (row * width + from - first));
        }
    }
}

void qc_columns_gather(const qc_stage *stage, const void *input, qc_tile tile, float *columns) {
    const size_t taps = (size_t)stage->height.taps * stage->width.taps;
    for (size_t row = 0; row < tile.rows; row++) {
        const size_t k = tile.first_row + row;
        gather_row(stage, input, tile.slice * stage->weights->c + k / taps, k % taps, tile,
                   columns + row * tile.pixels);
    }
}
