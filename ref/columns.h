/* Tiles of the im2col matrix that the reference convs multiply: a row for each product, in the
 * order of OIHW weights, and a column for each output pixel. */
#ifndef QC_REF_COLUMNS_H
#define QC_REF_COLUMNS_H

#include "ref/layout.h"

typedef struct qc_tile {
    size_t slice; /* image * groups + group */
    size_t first_row, rows;
    size_t first_pixel, pixels;
} qc_tile;

/* A conv as one matrix product for each slice. */
typedef struct qc_product {
    size_t slices, filters, depth, pixels;
} qc_product;

qc_product qc_product_of(const qc_stage *stage);

/* Writes rows x pixels floats, with the zero point subtracted and 0 outside the image. */
void qc_columns_gather(const qc_stage *stage, const void *input, qc_tile tile, float *columns);

/* Writes every `stride`th value from `first` on as a float, with the zero point subtracted. */
void qc_columns_widen(const qc_tensor *tensor, const void *values, size_t first, size_t stride,
                      size_t count, float *restrict out);

/* The first step of a window whose tap lies at or past `position`, where step 0's is at `origin`.
 */
static inline int64_t qc_first_step_at(int64_t position, int64_t origin, int64_t stride) {
    return position <= origin ? 0 : (position - origin + stride - 1) / stride;
}

static inline size_t qc_least(size_t a, size_t b) {
    return a < b ? a : b;
}

#endif
