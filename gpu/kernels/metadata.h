/* The host's side of shaders/include/tensor.glsl. */
#ifndef QC_GPU_KERNELS_METADATA_H
#define QC_GPU_KERNELS_METADATA_H

#include "gpu/kernels/builder.h"

/* Of the kernels that need no shared memory. */
#define QC_LOCAL_SIZE 64

#define QC_CHANNEL_LAYOUTS (QC_BIT(QC_LAYOUT_4C) | QC_BIT(QC_LAYOUT_4C1W) | QC_BIT(QC_LAYOUT_4W4C))
#define QC_PACKED_LAYOUTS (QC_CHANNEL_LAYOUTS | QC_BIT(QC_LAYOUT_4W) | QC_BIT(QC_LAYOUT_4H4W))

/* In words, or for a plain layout in elements; from block to block along a packed axis. */
typedef struct qc_strides {
    size_t w, h, c, n;
} qc_strides;

qc_strides qc_tensor_strides(const qc_tensor *tensor);

/* The words that hold a tensor's elements and padding lanes. */
size_t qc_tensor_words(const qc_tensor *tensor);

/* Uploads the Metadata block. It describes the stage's output, input, input_b and window; those
 * tensors that are NULL stay zero. */
qc_binding qc_metadata_upload(qc_builder *builder, const qc_stage *stage);

/* A pipeline of QC_LOCAL_SIZE whose constants 3 to 5 are the two layouts and one of its own. */
uint32_t qc_layout_pipeline(qc_builder *builder, const char *module, qc_layout target,
                            qc_layout source, uint32_t own);

/* A pass of QC_LOCAL_SIZE threads a group. */
void qc_thread_pass(qc_builder *builder, qc_dispatch dispatch, uint64_t threads);

/* Bindings 0 to 2: the stage's metadata, output and input. */
qc_dispatch qc_stage_dispatch(qc_builder *builder, const qc_stage *stage, uint32_t pipeline);

#endif
