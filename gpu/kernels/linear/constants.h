/* A linear's weights and tables, packed on the host into the one buffer that
 * shaders/linear/constants.glsl reads. Making it is not timed. */
#ifndef QC_GPU_KERNELS_LINEAR_CONSTANTS_H
#define QC_GPU_KERNELS_LINEAR_CONSTANTS_H

#include "gpu/kernels/linear/problem.h"

typedef enum qc_weight_order {
    QC_WEIGHTS_AS_GIVEN,   /* left out: the shader reads their tensor */
    QC_WEIGHTS_BY_FILTER,  /* one filter after another */
    QC_WEIGHTS_INTERLEAVED /* the words of several filters take turns */
} qc_weight_order;

/* Packed 4-bit codes are unsigned, and so are 8-bit ones for float activations. For dot products,
 * 8-bit codes are signed. Zero points move with them, and the padding is 0. */
typedef struct qc_packing {
    qc_weight_order order;
    uint32_t interleaved_filters; /* a multiple of 4 */
    uint32_t quad_multiple; /* a filter is padded to a multiple of this many times 16 weights */
    uint32_t spare_filters; /* a tile may load this many past the last */
    bool folds_scales;      /* the input's and the output's one scale go into the tables */
} qc_packing;

/* Also completes the problem, whose `blocks` says how many sums each filter gets. */
qc_binding qc_constants_upload(qc_builder *builder, const qc_stage *stage, qc_packing packing,
                               qc_row_problem *problem);

#endif
