/* Each input is multiplied by every tap, and the products are added where they land. Gathering for
 * each output, as a conv does, would spend most of its time on the gaps that a stride leaves. */
#include "ref/scatter.h"

#include "ref/columns.h"

#include <cblas.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_TILE_PIXELS 16

/* One sgemm takes a row of the window: it has a row of products for each filter and tap of that. */
typedef struct scattering {
    const qc_stage *stage;
    void *const *values;
    size_t filters, product_rows;
    size_t tile_channels, tile_pixels, band_rows;
    float *weights, *inputs, *products;
    int32_t *accumulators;
} scattering;

static scattering plan(const qc_stage *stage) {
    const size_t channels = stage->weights->c;
    const size_t filters = stage->output->c / stage->groups;
    const size_t product_rows = filters * stage->width.taps;
    const size_t tile_channels = qc_exact_share(stage, channels);
    const size_t tile_pixels =
        qc_round_up(QC_TILE_FLOATS / (tile_channels + product_rows) + 1, LEAST_TILE_PIXELS);
    return (scattering){
        .stage = stage,
        .filters = filters,
        .product_rows = product_rows,
        .tile_channels = tile_channels,
        .tile_pixels = qc_least(tile_pixels, (size_t)stage->input->h * stage->input->w),
        .band_rows =
            qc_least(QC_BAND_ACCUMULATORS / filters / stage->output->w + 1, stage->output->h)};
}

size_t qc_scatter_bytes(const qc_stage *stage) {
    const scattering work = plan(stage);
    return (work.product_rows * work.tile_channels +
            (work.tile_channels + work.product_rows) * work.tile_pixels) *
               sizeof(float) +
           work.filters * work.band_rows * stage->output->w * sizeof(int32_t);
}

/* A tile's rows are input channels here, and its pixels are the input's. */
static void widen_weights(const scattering *work, qc_tile tile, size_t tap_y) {
    const qc_tensor *weights = work->stage->weights;
    const size_t taps = (size_t)weights->h * weights->w;
    const size_t first = tile.slice % work->stage->groups * work->filters;
    float *to = work->weights;
    for (size_t filter = first; filter < first + work->filters; filter++) {
        const int32_t zero_point = qc_weight_zero_point(work->stage, work->values, filter);
        for (size_t tap = tap_y * weights->w; tap < (tap_y + 1) * weights->w; tap++) {
            for (size_t channel = tile.first_row; channel < tile.first_row + tile.rows; channel++) {
                const size_t at = (filter * weights->c + channel) * taps + tap;
                *to++ = (float)(qc_code_at(weights->type, work->values[weights->index], at) -
                                zero_point);
            }
        }
    }
}

static void multiply_tile(const scattering *work, qc_tile tile) {
    const qc_tensor *input = work->stage->input;
    for (size_t row = 0; row < tile.rows; row++) {
        const size_t plane = tile.slice * work->stage->weights->c + tile.first_row + row;
        qc_columns_widen(input, work->values[input->index],
                         plane * input->h * input->w + tile.first_pixel, 1, tile.pixels,
                         work->inputs + row * tile.pixels);
    }
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)work->product_rows,
                (int)tile.pixels, (int)tile.rows, 1, work->weights, (int)tile.rows, work->inputs,
                (int)tile.pixels, 0, work->products, (int)tile.pixels);
}

/* `top` is the row of the band on which the input's first row would land. */
static void add_products(const scattering *work, qc_tile tile, int64_t top, const qc_band *band) {
    const qc_stage *stage = work->stage;
    const qc_window window = stage->width;
    const int64_t width = stage->output->w;
    const float *product = work->products;
    for (size_t row = 0; row < work->product_rows; row++) {
        int32_t *plane = work->accumulators + row / window.taps * band->pixels;
        const int64_t left = (int64_t)(row % window.taps) * window.dilation - window.pad_before;
        int64_t y = (int64_t)(tile.first_pixel / stage->input->w);
        int64_t x = (int64_t)(tile.first_pixel % stage->input->w);
        for (size_t pixel = 0; pixel < tile.pixels; pixel++, product++) {
            const int64_t column = left + x * window.stride;
            if (column >= 0 && column < width) {
                plane[(top + y * stage->height.stride) * width + column] += (int32_t)*product;
            }
            if (++x == stage->input->w) {
                x = 0;
                y++;
            }
        }
    }
}

static void scatter_window_row(const scattering *work, size_t slice, size_t tap_y,
                               const qc_band *band) {
    const qc_stage *stage = work->stage;
    const qc_tensor *input = stage->input;
    const qc_window window = stage->height;
    const int64_t top = (int64_t)tap_y * window.dilation - window.pad_before -
                        (int64_t)(band->first_pixel / stage->output->w);
    const int64_t rows = (int64_t)(band->pixels / stage->output->w);
    const size_t first = qc_least(qc_first_step_at(0, top, window.stride), input->h) * input->w;
    const size_t end = qc_least(qc_first_step_at(rows, top, window.stride), input->h) * input->w;
    for (qc_tile tile = {.slice = slice}; first < end && tile.first_row < stage->weights->c;
         tile.first_row += tile.rows) {
        tile.rows = qc_least(work->tile_channels, stage->weights->c - tile.first_row);
        widen_weights(work, tile, tap_y);
        for (tile.first_pixel = first; tile.first_pixel < end; tile.first_pixel += tile.pixels) {
            tile.pixels = qc_least(work->tile_pixels, end - tile.first_pixel);
            multiply_tile(work, tile);
            add_products(work, tile, top, band);
        }
    }
}

bool qc_scatter_bands(const qc_stage *stage, void *const *values, qc_band_sink *sink, void *user) {
    scattering work = plan(stage);
    work.values = values;
    work.weights = malloc(qc_scatter_bytes(stage));
    if (!work.weights) {
        return false;
    }
    work.inputs = work.weights + work.product_rows * work.tile_channels;
    work.products = work.inputs + work.tile_channels * work.tile_pixels;
    work.accumulators = (int32_t *)(work.products + work.product_rows * work.tile_pixels);

    const qc_product product = qc_product_of(stage);
    for (size_t slice = 0; slice < product.slices; slice++) {
        qc_band band = {.first_plane = slice * work.filters,
                        .planes = work.filters,
                        .accumulators = work.accumulators};
        for (; band.first_pixel < product.pixels; band.first_pixel += band.pixels) {
            band.pixels =
                qc_least(work.band_rows * stage->output->w, product.pixels - band.first_pixel);
            memset(work.accumulators, 0, band.planes * band.pixels * sizeof(int32_t));
            for (size_t tap_y = 0; tap_y < stage->height.taps; tap_y++) {
                scatter_window_row(&work, slice, tap_y, &band);
            }
            sink(user, &band);
        }
    }
    free(work.weights);
    return true;
}
