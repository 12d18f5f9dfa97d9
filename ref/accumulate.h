/* A conv's or a deconv's int32 accumulators: sum((x - input zero point) * (w - weight zero point)).
 */
#ifndef QC_REF_ACCUMULATE_H
#define QC_REF_ACCUMULATE_H

#include "ref/band.h"

/* The most products that int32 holds whatever the data: 2^31 / (255 * 128). */
#define QC_MAX_DEPTH 65793
/* The same where weights have zero points: 2^31 / (255 * 255). */
#define QC_MAX_DEPTH_WITH_ZERO_POINTS 33025

static inline uint32_t qc_max_depth(uint32_t schemes) {
    return schemes & (QC_WEIGHT_ZERO_POINTS | QC_SCHEME_WEIGHT_OFFSETS)
               ? QC_MAX_DEPTH_WITH_ZERO_POINTS
               : QC_MAX_DEPTH;
}

/* The definition: a plain loop for the output element of that index. */
int32_t qc_accumulate_one(const qc_stage *stage, void *const *values, size_t index);

/* All of them, by sgemm, a band at a time so that they need little memory. False means
 * out of memory. */
bool qc_accumulate_bands(const qc_stage *stage, void *const *values, qc_band_sink *sink,
                         void *user);

/* The same, into one array. */
bool qc_accumulate(const qc_stage *stage, void *const *values, int32_t *accumulators);

/* What either call allocates. */
size_t qc_accumulate_bytes(const qc_stage *stage);

#endif
