#include "gpu/kernels/geometry.h"

#include "gpu/kernels/metadata.h"
#include "gpu/kernels/weights.h"

_Static_assert(sizeof((qc_conv_geometry *)0)->push <= QC_MAX_PUSH_WORDS * sizeof(uint32_t),
               "only 128 bytes of push constants are guaranteed");

qc_divisor qc_divisor_of(uint32_t value) {
    uint64_t power = 1;
    while (power < value) {
        power *= 2;
    }
    return (qc_divisor){value, (uint32_t)(((power - value) << 32) / value + 1)};
}

static qc_view view_of(const qc_tensor *tensor) {
    qc_strides strides = qc_tensor_strides(tensor);
    bool in_blocks = tensor->layout == QC_LAYOUT_4W4C;
    return (qc_view){
        .sizes = {tensor->w, tensor->h, tensor->c, tensor->n},
        .strides = {in_blocks ? strides.w : 4 * strides.w, strides.h, strides.c, strides.n},
        .width_stride = in_blocks ? 1 : strides.w,
        .zero_word = tensor->type == QC_TYPE_I8 ? (uint8_t)tensor->zero_point * 0x01010101U : 0};
}

qc_conv_geometry qc_geometry_of(const qc_stage *stage) {
    const qc_window *width = &stage->width, *height = &stage->height;
    const qc_tensor *output = stage->output;
    return (qc_conv_geometry){
        .push = {.source = view_of(stage->input),
                 .stride = {width->stride, height->stride},
                 .dilation = {width->dilation, height->dilation},
                 .pad = {width->pad_before, height->pad_before},
                 .window_width = qc_divisor_of(width->taps)},
        .rest = {.target = view_of(output),
                 .window_height = height->taps,
                 .channels_adjacent =
                     output->layout == QC_LAYOUT_4C || output->layout == QC_LAYOUT_4W4C,
                 .wants_accumulators = output->type != QC_TYPE_I8,
                 .lowest = stage->relu ? 0 : (float)(INT8_MIN - output->zero_point),
                 .highest = (float)(INT8_MAX - output->zero_point),
                 .byte_maker = 0x1.8p23F + (float)output->zero_point}};
}

/* The FoldedTable of shaders/fast/finish.glsl. */
static qc_binding upload_folded_table(qc_builder *builder, const qc_stage *stage) {
    size_t blocks = qc_divide_up(stage->output->c, 4);
    qc_channel_block *table = qc_channel_table(builder, stage);
    double inverse_scale = stage->output->inverse_scale;
    for (qc_channel_block *block = table; block < table + blocks; block++) {
        for (int i = 0; i < 4; i++) {
            block->scales[i] = (float)(inverse_scale * stage->input->scale * block->scales[i]);
            block->biases[i] = (float)(inverse_scale * block->biases[i]);
            block->sums[i] *= -stage->input->zero_point;
        }
    }
    return qc_builder_upload_kept(builder, "folded channel table", table, blocks * sizeof *table);
}

qc_dispatch qc_geometry_dispatch(qc_builder *builder, const qc_stage *stage,
                                 const qc_conv_geometry *geometry, qc_job_pipeline pipeline,
                                 qc_binding weights) {
    qc_dispatch dispatch = {.pipeline = qc_builder_pipeline(builder, pipeline), .binding_count = 4};
    qc_dispatch_push(&dispatch, &geometry->push, sizeof geometry->push);
    dispatch.bindings[0] = qc_builder_upload(builder, "geometry", QC_BINDING_UNIFORM_BUFFER,
                                             &geometry->rest, sizeof geometry->rest);
    dispatch.bindings[2] = qc_builder_tensor(builder, stage->input);
    dispatch.bindings[1] = qc_builder_tensor(builder, stage->output);
    dispatch.bindings[3] = weights;
    if (stage->input->type == QC_TYPE_I8) {
        dispatch.bindings[dispatch.binding_count++] = upload_folded_table(builder, stage);
    }
    return dispatch;
}
