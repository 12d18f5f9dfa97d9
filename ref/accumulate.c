#include "ref/accumulate.h"

#include "ref/columns.h"
#include "ref/op.h"
#include "ref/scatter.h"

#include <cblas.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_TILE_PIXELS 64

/* The input that a tap joins to an output. It may lie outside the image, and is -1 for none. */
static int64_t input_under(qc_window window, bool transposed, int64_t output, int64_t tap) {
    const int64_t offset = tap * window.dilation - window.pad_before;
    if (!transposed) {
        return output * window.stride + offset;
    }
    return (output - offset) % window.stride == 0 ? (output - offset) / window.stride : -1;
}

int32_t qc_accumulate_one(const qc_stage *stage, void *const *values, size_t index) {
    const qc_tensor *input = stage->input;
    const qc_tensor *output = stage->output;
    const qc_tensor *weights = stage->weights;
    const int64_t column = (int64_t)(index % output->w);
    const int64_t row = (int64_t)(index / output->w % output->h);
    const size_t filter = index / output->w / output->h % output->c;
    const size_t image = index / output->w / output->h / output->c;
    const size_t first_plane = image * input->c + filter / (output->c / stage->groups) * weights->c;
    const int32_t weight_zero_point = qc_weight_zero_point(stage, values, filter);
    const bool transposed = qc_op_is_transposed(stage->kernel->op);
    size_t weight = filter * weights->c * weights->h * weights->w;

    int32_t sum = 0;
    for (size_t plane = first_plane; plane < first_plane + weights->c; plane++) {
        for (int64_t tap_y = 0; tap_y < weights->h; tap_y++) {
            const int64_t y = input_under(stage->height, transposed, row, tap_y);
            for (int64_t tap_x = 0; tap_x < weights->w; tap_x++, weight++) {
                const int64_t x = input_under(stage->width, transposed, column, tap_x);
                if (y >= 0 && y < input->h && x >= 0 && x < input->w) {
                    const size_t at = (plane * input->h + y) * input->w + x;
                    sum += (qc_code_at(input->type, values[input->index], at) - input->zero_point) *
                           (qc_code_at(weights->type, values[weights->index], weight) -
                            weight_zero_point);
                }
            }
        }
    }
    return sum;
}

typedef struct workspace {
    qc_product product;
    size_t tile_rows, tile_pixels, band_pixels;
    float *weights, *columns, *sums;
    int32_t *accumulators;
} workspace;

static workspace plan(const qc_stage *stage) {
    const qc_product product = qc_product_of(stage);
    const size_t rows = qc_exact_share(stage, product.depth);
    const size_t tile_pixels =
        qc_round_up(QC_TILE_FLOATS / (rows + product.filters) + 1, LEAST_TILE_PIXELS);
    const size_t band_pixels = qc_round_up(QC_BAND_ACCUMULATORS / product.filters + 1, tile_pixels);
    return (workspace){.product = product,
                       .tile_rows = rows,
                       .tile_pixels = qc_least(product.pixels, tile_pixels),
                       .band_pixels = qc_least(product.pixels, band_pixels)};
}

size_t qc_accumulate_bytes(const qc_stage *stage) {
    if (qc_op_is_transposed(stage->kernel->op)) {
        return qc_scatter_bytes(stage);
    }
    const workspace work = plan(stage);
    const size_t filters = work.product.filters;
    return (filters * work.tile_rows + (work.tile_rows + filters) * work.tile_pixels) *
               sizeof(float) +
           filters * work.band_pixels * sizeof(int32_t);
}

static void widen_weights(const qc_stage *stage, void *const *values, const workspace *work,
                          qc_tile tile) {
    const qc_type type = stage->weights->type;
    const uint8_t *weights = values[stage->weights->index];
    const size_t first = tile.slice % stage->groups * work->product.filters;
    for (size_t filter = 0; filter < work->product.filters; filter++) {
        const uint8_t *from = weights + (first + filter) * work->product.depth + tile.first_row;
        const int32_t zero_point = qc_weight_zero_point(stage, values, first + filter);
        float *restrict to = work->weights + filter * tile.rows;
        for (size_t row = 0; row < tile.rows; row++) {
            to[row] = (float)(qc_code_at(type, from, row) - zero_point);
        }
    }
}

static void multiply_tile(const workspace *work, qc_tile tile, const qc_band *band) {
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)work->product.filters,
                (int)tile.pixels, (int)tile.rows, 1, work->weights, (int)tile.rows, work->columns,
                (int)tile.pixels, 0, work->sums, (int)tile.pixels);
    for (size_t filter = 0; filter < work->product.filters; filter++) {
        const float *from = work->sums + filter * tile.pixels;
        int32_t *to =
            work->accumulators + filter * band->pixels + (tile.first_pixel - band->first_pixel);
        for (size_t pixel = 0; pixel < tile.pixels; pixel++) {
            to[pixel] = (tile.first_row == 0 ? 0 : to[pixel]) + (int32_t)from[pixel];
        }
    }
}

static void sum_band(const qc_stage *stage, void *const *values, const workspace *work,
                     size_t slice, const qc_band *band) {
    const qc_product product = work->product;
    const size_t end = band->first_pixel + band->pixels;
    for (qc_tile tile = {.slice = slice}; tile.first_row < product.depth;
         tile.first_row += tile.rows) {
        tile.rows = qc_least(work->tile_rows, product.depth - tile.first_row);
        widen_weights(stage, values, work, tile);
        for (tile.first_pixel = band->first_pixel; tile.first_pixel < end;
             tile.first_pixel += tile.pixels) {
            tile.pixels = qc_least(work->tile_pixels, end - tile.first_pixel);
            qc_columns_gather(stage, values[stage->input->index], tile, work->columns);
            multiply_tile(work, tile, band);
        }
    }
}

bool qc_accumulate_bands(const qc_stage *stage, void *const *values, qc_band_sink *sink,
                         void *user) {
    /* Cases run side by side in processes, which leaves no core for OpenBLAS's own threads. */
    openblas_set_num_threads(1);
    if (qc_op_is_transposed(stage->kernel->op)) {
        return qc_scatter_bands(stage, values, sink, user);
    }
    workspace work = plan(stage);
    const qc_product product = work.product;
    work.weights = malloc(qc_accumulate_bytes(stage));
    if (!work.weights) {
        return false;
    }
    work.columns = work.weights + product.filters * work.tile_rows;
    work.sums = work.columns + work.tile_rows * work.tile_pixels;
    work.accumulators = (int32_t *)(work.sums + product.filters * work.tile_pixels);

    for (size_t slice = 0; slice < product.slices; slice++) {
        qc_band band = {.first_plane = slice * product.filters,
                        .planes = product.filters,
                        .accumulators = work.accumulators};
        for (; band.first_pixel < product.pixels; band.first_pixel += band.pixels) {
            band.pixels = qc_least(work.band_pixels, product.pixels - band.first_pixel);
            sum_band(stage, values, &work, slice, &band);
            sink(user, &band);
        }
    }
    free(work.weights);
    return true;
}

typedef struct whole_output {
    int32_t *accumulators;
    size_t pixels;
} whole_output;

static void copy_band(void *user, const qc_band *band) {
    const whole_output *whole = user;
    for (size_t plane = 0; plane < band->planes; plane++) {
        memcpy(whole->accumulators + (band->first_plane + plane) * whole->pixels +
                   band->first_pixel,
               band->accumulators + plane * band->pixels, band->pixels * sizeof(int32_t));
    }
}

bool qc_accumulate(const qc_stage *stage, void *const *values, int32_t *accumulators) {
    whole_output whole = {.pixels = (size_t)stage->output->h * stage->output->w};
    whole.accumulators = accumulators;
    return qc_accumulate_bands(stage, values, copy_band, &whole);
}
