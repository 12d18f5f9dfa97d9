/* What the sums by sgemm of a conv and of a deconv share. */
#ifndef QC_REF_BAND_H
#define QC_REF_BAND_H

#include "ref/layout.h"

/* Keeps a tile and its products in the second-level cache. */
#define QC_TILE_FLOATS ((size_t)1 << 17)
/* Enough that widening the weights again for each band costs little. */
#define QC_BAND_ACCUMULATORS ((size_t)1 << 20)

#define QC_WEIGHT_ZERO_POINTS (QC_SCHEME_WEIGHT_ZERO_POINT | QC_SCHEME_CHANNEL_ZERO_POINTS)

/* The accumulators of some output pixels, for consecutive planes (image * channels + channel). */
typedef struct qc_band {
    size_t first_plane, planes;
    size_t first_pixel, pixels;
    const int32_t *accumulators; /* planes x pixels, and good for the call only */
} qc_band;

typedef void qc_band_sink(void *user, const qc_band *band);

int32_t qc_weight_zero_point(const qc_stage *stage, void *const *values, size_t filter);

/* Splits that many products into even parts whose sums are exact in fp32, and gives their size. */
size_t qc_exact_share(const qc_stage *stage, size_t depth);

#endif
