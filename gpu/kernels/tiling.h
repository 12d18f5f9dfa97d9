/* How a GEMM is cut up: the constants of shaders/fast/stage.glsl. All are powers of two.
 */
#ifndef QC_GPU_KERNELS_TILING_H
#define QC_GPU_KERNELS_TILING_H

#include "gpu/kernels/builder.h"

#define QC_QUAD_BYTES 16

/* A halo serves this many taps, which may lie this far apart. */
#define QC_HALO_TAPS 3
#define QC_HALO_DILATION 2

#define QC_MATRIX_FEATURES                                                                         \
    (QC_FEATURE(COOPERATIVE_MATRIX) | QC_FEATURE(MEMORY_MODEL) | QC_FEATURE(INT8) |                \
     QC_FEATURE(FULL_SUBGROUPS))

/* One for each bundle of groups. */
typedef struct qc_gemm {
    uint64_t pixels;
    uint32_t channels, depth_quads, bundles;
    uint32_t gathered;  /* the elements of a quad, where they come from NCHW one by one; or 0 */
    bool scales_blocks; /* it stages the terms of shaders/linear/float_sums.glsl too */
    bool has_halo;      /* a step serves a row of three taps, as in shaders/patch/load.glsl */
    bool packs_words;   /* its sums leave through shaders/patch/store_words.glsl */
} qc_gemm;

typedef struct qc_tile_shape {
    uint32_t pixels, channels, step_quads, worker_pixels, worker_channels, slices;
    /* A short step needs little shared memory, which pays only if many workgroups can share it. */
    uint32_t least_workgroups;
} qc_tile_shape;

typedef struct qc_tiling {
    uint32_t pixels, channels, step_quads;
    uint32_t worker_pixels, worker_channels, slices;
    uint32_t gathered;                         /* as in qc_gemm */
    bool scales_blocks, has_halo, packs_words; /* likewise */
    uint32_t worker_threads;                   /* 1, or with matrices the subgroup's size */
    qc_matrix_size matrix;                     /* zeros without */
} qc_tiling;

/* The largest of the device's int8 sizes that tiles can be made of, or NULL. */
const qc_matrix_size *qc_tiling_matrix(const qc_traits *traits);

/* Likewise among those that are no deeper than a block, and whose sums may be fp32 matrices too. */
const qc_matrix_size *qc_tiling_scaled_matrix(const qc_traits *traits);

/* For a device with no size of the first kind, or if `scaled` of the second. */
qc_outcome qc_tiling_skip(qc_builder *builder, const char *module, bool scaled);

/* `matrix` is NULL for a GEMM on threads. */
qc_tiling qc_tiling_choose(const qc_gemm *gemm, const qc_traits *traits,
                           const qc_matrix_size *matrix);

/* The first of the shapes that the device runs and that the problem fills for more than two steps,
 * or else the last. They end with one of zeros, and count as listed, so that a case takes the same
 * one at any matrix size. */
qc_tiling qc_tiling_first_filled(const qc_tile_shape *shapes, const qc_gemm *gemm,
                                 const qc_traits *traits, const qc_matrix_size *matrix);

/* That shape on matrices, cut down until the device runs it. False if it runs no part of it. */
bool qc_tiling_cut_to_fit(qc_tile_shape shape, const qc_gemm *gemm, const qc_traits *traits,
                          const qc_matrix_size *matrix, qc_tiling *tiling);

qc_job_pipeline qc_tiling_pipeline(const char *module, const qc_tiling *tiling, bool wide_loads);

uint32_t qc_tiling_threads(const qc_tiling *tiling);
uint32_t qc_tiling_taps(const qc_tiling *tiling);
uint32_t qc_tiling_spread(const qc_tiling *tiling);
uint32_t qc_tiling_parts(const qc_tiling *tiling);
uint32_t qc_tiling_stage_quads(const qc_tiling *tiling);
uint32_t qc_tiling_shared_bytes(const qc_tiling *tiling);

#endif
