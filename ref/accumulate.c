#include "ref/accumulate.h"

#include "ref/columns.h"

#include <cblas.h>
#include <stdlib.h>
#include <string.h>

/* fp32 sums are exact up to 2^24, which is 514 products of 255 by 128. */
#define EXACT_ROWS 512
/* Keeps a tile and its products in the second-level cache. */
#define TILE_FLOATS ((size_t)1 << 17)
#define LEAST_TILE_PIXELS 64

int32_t qc_accumulate_one(const qc_stage *stage, void *const *values, size_t index) {
    const qc_tensor *input = stage->input;
    const qc_tensor *output = stage->output;
    const qc_tensor *weights = stage->weights;
    const int64_t column = (int64_t)(index % output->w);
    const int64_t row = (int64_t)(index / output->w % output->h);
    const size_t filter = index / output->w / output->h % output->c;
    const size_t image = index / output->w / output->h / output->c;
    const size_t first_plane = image * input->c + filter / (output->c / stage->groups) * weights->c;
    const int8_t *codes = values[input->index];
    const int8_t *weight =
        (const int8_t *)values[weights->index] + filter * weights->c * weights->h * weights->w;

    int32_t sum = 0;
    for (size_t plane = first_plane; plane < first_plane + weights->c; plane++) {
        for (int64_t tap_y = 0; tap_y < weights->h; tap_y++) {
            const int64_t y = row * stage->height.stride - stage->height.pad_before +
                              tap_y * stage->height.dilation;
            for (int64_t tap_x = 0; tap_x < weights->w; tap_x++, weight++) {
                const int64_t x = column * stage->width.stride - stage->width.pad_before +
                                  tap_x * stage->width.dilation;
                if (y >= 0 && y < input->h && x >= 0 && x < input->w) {
                    sum += (codes[(plane * input->h + y) * input->w + x] - input->zero_point) *
                           *weight;
                }
            }
        }
    }
    return sum;
}

typedef struct workspace {
    qc_product product;
    size_t tile_pixels;
    float *weights, *columns, *sums;
} workspace;

static void widen_weights(const workspace *work, const int8_t *weights, qc_tile tile) {
    for (size_t filter = 0; filter < work->product.filters; filter++) {
        const int8_t *from = weights + filter * work->product.depth + tile.first_row;
        float *restrict to = work->weights + filter * tile.rows;
        for (size_t row = 0; row < tile.rows; row++) {
            to[row] = from[row];
        }
    }
}

static void multiply_tile(const workspace *work, qc_tile tile, int32_t *slice_accumulators) {
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)work->product.filters,
                (int)tile.pixels, (int)tile.rows, 1, work->weights, (int)tile.rows, work->columns,
                (int)tile.pixels, 0, work->sums, (int)tile.pixels);
    for (size_t filter = 0; filter < work->product.filters; filter++) {
        const float *from = work->sums + filter * tile.pixels;
        int32_t *to = slice_accumulators + filter * work->product.pixels + tile.first_pixel;
        for (size_t pixel = 0; pixel < tile.pixels; pixel++) {
            to[pixel] = (tile.first_row == 0 ? 0 : to[pixel]) + (int32_t)from[pixel];
        }
    }
}

bool qc_accumulate(const qc_stage *stage, void *const *values, int32_t *accumulators) {
    const qc_product product = qc_product_of(stage);
    const size_t rows = qc_divide_up(product.depth, qc_divide_up(product.depth, EXACT_ROWS));
    workspace work = {.product = product};
    work.tile_pixels = qc_least(
        product.pixels, qc_round_up(TILE_FLOATS / (rows + product.filters) + 1, LEAST_TILE_PIXELS));
    work.weights = malloc((product.filters * rows + (rows + product.filters) * work.tile_pixels) *
                          sizeof(float));
    if (!work.weights) {
        return false;
    }
    work.columns = work.weights + product.filters * rows;
    work.sums = work.columns + rows * work.tile_pixels;

    /* Cases run side by side in processes, which leaves no core for OpenBLAS's own threads. */
    openblas_set_num_threads(1);
    const int8_t *weights = values[stage->weights->index];
    for (qc_tile tile = {0}; tile.slice < product.slices; tile.slice++) {
        const size_t group = tile.slice % stage->groups;
        for (tile.first_row = 0; tile.first_row < product.depth; tile.first_row += rows) {
            tile.rows = qc_least(rows, product.depth - tile.first_row);
            widen_weights(&work, weights + group * product.filters * product.depth, tile);
            for (tile.first_pixel = 0; tile.first_pixel < product.pixels;
                 tile.first_pixel += tile.pixels) {
                tile.pixels = qc_least(work.tile_pixels, product.pixels - tile.first_pixel);
                qc_columns_gather(stage, values[stage->input->index], tile, work.columns);
                multiply_tile(&work, tile,
                              accumulators + tile.slice * product.filters * product.pixels);
            }
        }
    }
    free(work.weights);
    return true;
}
