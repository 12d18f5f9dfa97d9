#include "ref/band.h"

/* fp32 sums are exact up to 2^24, which is 514 products of 255 by 128, or 258 of 255 by 255. */
#define EXACT_ROWS 512
#define EXACT_ROWS_WITH_ZERO_POINTS 256

int32_t qc_weight_zero_point(const qc_stage *stage, void *const *values, size_t filter) {
    const qc_tensor *points = stage->weight_zero_points;
    return points ? ((const int32_t *)values[points->index])[filter] : stage->weights->zero_point;
}

size_t qc_exact_share(const qc_stage *stage, size_t depth) {
    const size_t most =
        stage->schemes & QC_WEIGHT_ZERO_POINTS ? EXACT_ROWS_WITH_ZERO_POINTS : EXACT_ROWS;
    return qc_divide_up(depth, qc_divide_up(depth, most));
}
