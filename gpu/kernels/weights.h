/* A conv's constants on the device. Making them is not timed. */
#ifndef QC_GPU_KERNELS_WEIGHTS_H
#define QC_GPU_KERNELS_WEIGHTS_H

#include "gpu/kernels/builder.h"

/* The words of one filter, once it is packed in that order. */
uint32_t qc_depth_words(const qc_tensor *weights, qc_depth_order order);

bool qc_weights_fit_image(const qc_traits *traits, const qc_tensor *weights, qc_depth_order order);

/* Packs them with prepack's shaders, into a sampled image or a storage buffer. */
qc_binding qc_weights_pack(qc_builder *builder, const qc_tensor *weights, qc_depth_order order,
                           bool to_image);

/* Of four output channels: their weight scales, biases and sums of weights. They share one buffer,
 * because a shader can count on only four. */
typedef struct qc_channel_block {
    float scales[4], biases[4];
    int32_t sums[4];
} qc_channel_block;

/* A conv's blocks, in host memory that goes with the job. */
qc_channel_block *qc_channel_table(qc_builder *builder, const qc_stage *stage);

/* That many such tables in a row, with sums of 0. */
qc_channel_block *qc_channel_tables(qc_builder *builder, const qc_stage *stage, size_t count);

#endif
