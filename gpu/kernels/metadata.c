#include "gpu/kernels/metadata.h"

/* Both as std140 lays them out. */
typedef struct shader_tensor {
    uint32_t sizes[4], strides[4];
    float scale, inverse_scale;
    int32_t zero_point, unused;
} shader_tensor;

typedef struct shader_metadata {
    shader_tensor target, source, other;
    uint32_t taps[2], stride[2], dilation[2];
    int32_t pad[2];
} shader_metadata;

qc_strides qc_tensor_strides(const qc_tensor *tensor) {
    size_t c = tensor->c, h = tensor->h, w = tensor->w;
    size_t c4 = qc_divide_up(c, 4), h4 = qc_divide_up(h, 4), w4 = qc_divide_up(w, 4);
    switch (tensor->layout) {
    case QC_LAYOUT_NCHW:
        return (qc_strides){1, w, h * w, c * h * w};
    case QC_LAYOUT_NHWC:
        return (qc_strides){c, w * c, 1, h * w * c};
    case QC_LAYOUT_4W:
        return (qc_strides){1, w4, h * w4, c * h * w4};
    case QC_LAYOUT_4C:
        return (qc_strides){c4, w * c4, 1, h * w * c4};
    case QC_LAYOUT_4C1W:
        return (qc_strides){1, c4 * w, w, h * c4 * w};
    case QC_LAYOUT_4W4C:
        return (qc_strides){4 * c4, 4 * w4 * c4, 4, 4 * h * w4 * c4};
    case QC_LAYOUT_4H4W:
        return (qc_strides){4, 4 * w4, 4 * h4 * w4, 4 * c * h4 * w4};
    case QC_LAYOUT_TEXELS:
        break;
    }
    return (qc_strides){0};
}

size_t qc_tensor_words(const qc_tensor *tensor) {
    size_t units = tensor->n * qc_tensor_strides(tensor).n;
    if (QC_PACKED_LAYOUTS & QC_BIT(tensor->layout)) {
        return units;
    }
    return qc_divide_up(units, tensor->type == QC_TYPE_I8    ? 4
                               : tensor->type == QC_TYPE_F16 ? 2
                                                             : 1);
}

static shader_tensor describe(const qc_tensor *tensor) {
    if (!tensor) {
        return (shader_tensor){0};
    }
    qc_strides strides = qc_tensor_strides(tensor);
    return (shader_tensor){.sizes = {tensor->w, tensor->h, tensor->c, tensor->n},
                           .strides = {strides.w, strides.h, strides.c, strides.n},
                           .scale = tensor->scale,
                           .inverse_scale = tensor->inverse_scale,
                           .zero_point = tensor->zero_point};
}

qc_binding qc_metadata_upload(qc_builder *builder, const qc_stage *stage) {
    const qc_window *width = &stage->width, *height = &stage->height;
    shader_metadata metadata = {.target = describe(stage->output),
                                .source = describe(stage->input),
                                .other = describe(stage->input_b),
                                .taps = {width->taps, height->taps},
                                .stride = {width->stride, height->stride},
                                .dilation = {width->dilation, height->dilation},
                                .pad = {width->pad_before, height->pad_before}};
    return qc_builder_upload(builder, "metadata", QC_BINDING_UNIFORM_BUFFER, &metadata,
                             sizeof metadata);
}

uint32_t qc_layout_pipeline(qc_builder *builder, const char *module, qc_layout target,
                            qc_layout source, uint32_t own) {
    return qc_builder_pipeline(
        builder, (qc_job_pipeline){.module = module,
                                   .constants = {QC_LOCAL_SIZE, 1, 1, target, source, own},
                                   .constant_count = 6});
}

void qc_thread_pass(qc_builder *builder, qc_dispatch dispatch, uint64_t threads) {
    qc_builder_pass(builder, dispatch, qc_divide_up(threads, QC_LOCAL_SIZE));
}

qc_dispatch qc_stage_dispatch(qc_builder *builder, const qc_stage *stage, uint32_t pipeline) {
    qc_dispatch dispatch = {.pipeline = pipeline, .binding_count = 3};
    dispatch.bindings[2] = qc_builder_tensor(builder, stage->input);
    dispatch.bindings[1] = qc_builder_tensor(builder, stage->output);
    dispatch.bindings[0] = qc_metadata_upload(builder, stage);
    return dispatch;
}
