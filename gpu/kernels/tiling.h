/* How an implicit GEMM is cut up: the constants of shaders/fast/stage.glsl. All are powers of two.
 */
#ifndef QC_GPU_KERNELS_TILING_H
#define QC_GPU_KERNELS_TILING_H

#include "gpu/job/traits.h"

#define QC_QUAD_BYTES 16

/* One for each bundle of groups. */
typedef struct qc_gemm {
    uint64_t pixels;
    uint32_t channels, depth_quads, bundles;
    uint32_t gathered; /* the elements of a quad, where they come from NCHW one by one; or 0 */
} qc_gemm;

typedef struct qc_tiling {
    uint32_t pixels, channels, step_quads;
    uint32_t worker_pixels, worker_channels, slices;
    uint32_t gathered;       /* as in qc_gemm */
    uint32_t worker_threads; /* 1, or with matrices the subgroup's size */
    qc_matrix_size matrix;   /* zeros without */
} qc_tiling;

/* The largest of the device's int8 sizes that tiles can be made of, or NULL. */
const qc_matrix_size *qc_tiling_matrix(const qc_traits *traits);

/* `matrix` is NULL for a GEMM on threads. */
qc_tiling qc_tiling_choose(const qc_gemm *gemm, const qc_traits *traits,
                           const qc_matrix_size *matrix);

uint32_t qc_tiling_threads(const qc_tiling *tiling);
uint32_t qc_tiling_spread(const qc_tiling *tiling);
uint32_t qc_tiling_parts(const qc_tiling *tiling);
uint32_t qc_tiling_stage_quads(const qc_tiling *tiling);
uint32_t qc_tiling_shared_bytes(const qc_tiling *tiling);

#endif
