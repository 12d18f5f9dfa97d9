/* Conv of fp16 values summed in fp32, in any order. */
#include "ref/columns.h"
#include "ref/floats.h"
#include "ref/op.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>

#define TILE_VALUES ((size_t)1 << 16)
#define LEAST_TILE_PIXELS 16

/* A matrix of doubles, and one of their magnitudes. */
typedef struct signed_pair {
    double *values, *sizes;
} signed_pair;

typedef struct float_workspace {
    qc_product product;
    bool whole;
    float *gathered;
    signed_pair weights, columns, sums;
} float_workspace;

static signed_pair pair_take(double **block, size_t count) {
    const signed_pair pair = {*block, *block + count};
    *block += 2 * count;
    return pair;
}

static void pair_fill(signed_pair pair, const float *values, size_t count) {
    for (size_t index = 0; index < count; index++) {
        pair.values[index] = values[index];
        pair.sizes[index] = fabsf(values[index]);
    }
}

static bool all_whole(const qc_tensor *tensor, const float *values) {
    for (size_t index = 0; index < qc_tensor_elements(tensor); index++) {
        if (values[index] != floorf(values[index])) {
            return false;
        }
    }
    return true;
}

static void multiply(qc_product product, size_t pixels, const double *weights,
                     const double *columns, double *sums) {
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)product.filters, (int)pixels,
                (int)product.depth, 1, weights, (int)product.depth, columns, (int)pixels, 0, sums,
                (int)pixels);
}

static void bound_tile(const float_workspace *work, qc_tile tile, qc_range range) {
    const qc_product product = work->product;
    pair_fill(work->columns, work->gathered, tile.rows * tile.pixels);
    multiply(product, tile.pixels, work->weights.values, work->columns.values, work->sums.values);
    multiply(product, tile.pixels, work->weights.sizes, work->columns.sizes, work->sums.sizes);
    for (size_t filter = 0; filter < product.filters; filter++) {
        const size_t first = (tile.slice * product.filters + filter) * product.pixels;
        for (size_t pixel = 0; pixel < tile.pixels; pixel++) {
            const double sum = work->sums.values[filter * tile.pixels + pixel];
            const double size = work->sums.sizes[filter * tile.pixels + pixel];
            const double error = work->whole && size <= 0x1p24
                                     ? 0
                                     : (double)(product.depth + 1) * QC_ROUNDING_UNIT * size;
            const size_t index = first + tile.first_pixel + pixel;
            ((float *)range.lowest)[index] = qc_float_above(sum - error, QC_TYPE_F32);
            ((float *)range.highest)[index] = qc_float_below(sum + error, QC_TYPE_F32);
        }
    }
}

static size_t tile_pixels(qc_product product) {
    return qc_least(product.pixels,
                    LEAST_TILE_PIXELS + TILE_VALUES / (product.depth + product.filters));
}

static size_t scratch_bytes(const qc_stage *stage) {
    const qc_product product = qc_product_of(stage);
    const size_t pixels = tile_pixels(product);
    const size_t pairs =
        product.filters * product.depth + (product.depth + product.filters) * pixels;
    return 2 * pairs * sizeof(double) + product.depth * pixels * sizeof(float);
}

static bool predict(const qc_stage *stage, void *const *values, qc_range range) {
    const qc_product product = qc_product_of(stage);
    const size_t group_weights = product.filters * product.depth;
    const size_t pixels = tile_pixels(product);
    const float *input = values[stage->input->index];
    const float *weights = values[stage->weights->index];
    double *scratch = malloc(scratch_bytes(stage));
    if (!scratch) {
        return false;
    }
    float_workspace work = {.product = product,
                            .whole = all_whole(stage->input, input) &&
                                     all_whole(stage->weights, weights)};
    double *rest = scratch;
    work.weights = pair_take(&rest, group_weights);
    work.columns = pair_take(&rest, product.depth * pixels);
    work.sums = pair_take(&rest, product.filters * pixels);
    work.gathered = (float *)rest;
    openblas_set_num_threads(1);
    for (qc_tile tile = {.rows = product.depth}; tile.slice < product.slices; tile.slice++) {
        pair_fill(work.weights, weights + tile.slice % stage->groups * group_weights,
                  group_weights);
        for (tile.first_pixel = 0; tile.first_pixel < product.pixels;
             tile.first_pixel += tile.pixels) {
            tile.pixels = qc_least(pixels, product.pixels - tile.first_pixel);
            qc_columns_gather(stage, input, tile, work.gathered);
            bound_tile(&work, tile, range);
        }
    }
    free(scratch);
    return true;
}

const qc_ref_op qc_ref_float_conv = {
    .name = "fconv",
    .uses = QC_USES_WINDOW,
    .predict = predict,
    .scratch_bytes = scratch_bytes,
};
