/* The host's side of shaders/fast/geometry.glsl. */
#ifndef QC_GPU_KERNELS_GEOMETRY_H
#define QC_GPU_KERNELS_GEOMETRY_H

#include "gpu/kernels/builder.h"

typedef struct qc_view {
    uint32_t sizes[4], strides[4];
    uint32_t width_stride, zero_word, unused[2];
} qc_view;

typedef struct qc_divisor {
    uint32_t value, multiplier;
} qc_divisor;

typedef struct qc_conv_geometry {
    struct {
        qc_view source;
        uint32_t stride[2], dilation[2];
        int32_t pad[2];
        qc_divisor row_length, image_rows, channel_tiles, bundle_tiles, inner_depth, window_width;
        uint32_t bundle_inputs, depth_quads;
    } push;
    struct {
        qc_view target;
        uint32_t bundle_outputs, window_height, window_innermost;
        uint32_t channels_adjacent, wants_accumulators;
        float lowest, highest, byte_maker;
    } rest;
} qc_conv_geometry;

/* For n below 2^31, n / value is ((n * multiplier >> 32) + n) >> ceil(log2(value)). */
qc_divisor qc_divisor_of(uint32_t value);

/* All that follows from the stage alone. The planner adds what follows from its tiles. */
qc_conv_geometry qc_geometry_of(const qc_stage *stage);

/* Of a fast conv, with the push constants and bindings that they all share. */
qc_dispatch qc_geometry_dispatch(qc_builder *builder, const qc_stage *stage,
                                 const qc_conv_geometry *geometry, qc_job_pipeline pipeline,
                                 qc_binding weights);

#endif
