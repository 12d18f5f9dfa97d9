/* The host's side of shaders/conv/tile.glsl. */
#ifndef QC_GPU_KERNELS_CONV_H
#define QC_GPU_KERNELS_CONV_H

#include "gpu/kernels/im2col.h"

typedef struct qc_conv_push {
    uint32_t group_inputs, group_outputs, depth_words, relu;
    qc_row_range rows;
    int32_t source_origin;
} qc_conv_push;

/* For all rows of the output, and a source that starts with its buffer. */
qc_conv_push qc_conv_push_of(const qc_stage *stage, qc_depth_order order);

#endif
