#include "gpu/kernels/metadata.h"
#include "gpu/kernels/repack.h"
#include "gpu/kernels/rows.h"

static qc_outcome plan(qc_builder *builder, const qc_stage *stage, const qc_kernel_row *row) {
    qc_tensor other = *stage->input_b;
    qc_binding other_words;
    if (other.layout == QC_LAYOUT_NCHW) {
        other.layout = stage->input->layout;
        other_words = qc_pack_constant(builder, stage->input_b, other.layout);
    } else {
        other_words = qc_builder_tensor(builder, stage->input_b);
    }
    qc_stage packed = {.input = stage->input, .input_b = &other, .output = stage->output};
    uint32_t pipeline = qc_layout_pipeline(builder, row->details, stage->output->layout,
                                           stage->input->layout, other.layout);
    qc_dispatch dispatch = qc_stage_dispatch(builder, &packed, pipeline);
    dispatch.bindings[dispatch.binding_count++] = other_words;
    qc_dispatch_push(&dispatch, &stage->alpha, sizeof stage->alpha);
    qc_thread_pass(builder, dispatch, qc_tensor_words(stage->output));
    return QC_OK;
}

/* The Push of shaders/add/clamp.comp. */
typedef struct clamp_push {
    float alpha;
    uint32_t value_mask;
    int32_t output_min, output_max;
} clamp_push;

static qc_outcome plan_clamp(qc_builder *builder, const qc_stage *stage, const qc_kernel_row *row) {
    uint32_t pipeline = qc_layout_pipeline(builder, row->details, stage->output->layout,
                                           stage->input->layout, stage->input_b->layout);
    qc_dispatch dispatch = qc_stage_dispatch(builder, stage, pipeline);
    dispatch.bindings[dispatch.binding_count++] = qc_builder_tensor(builder, stage->input_b);
    clamp_push push = {stage->alpha, stage->input->type == QC_TYPE_U8 ? UINT8_MAX : UINT32_MAX,
                       stage->output_min, stage->output_max};
    qc_dispatch_push(&dispatch, &push, sizeof push);
    qc_thread_pass(builder, dispatch, qc_tensor_words(stage->output));
    return QC_OK;
}

/* A word of the one holds four channels, and of the other four widths. */
#define CLAMP_LAYOUTS (QC_BIT(QC_LAYOUT_4C) | QC_BIT(QC_LAYOUT_4W))

const qc_kernel_row qc_add_rows[] = {
    {.kernel = {.name = "word",
                .op = QC_OP_ADD,
                .input_layouts = QC_PACKED_LAYOUTS,
                .output_layouts = QC_PACKED_LAYOUTS,
                .flags = QC_KERNEL_CONSTANT_B},
     .plan = plan,
     .details = "add"},
    {.kernel = {.name = "clamp",
                .op = QC_OP_ADD,
                .input_layouts = CLAMP_LAYOUTS,
                .output_layouts = CLAMP_LAYOUTS,
                .since = 2,
                .schemes = QC_SCHEME_UINT8 | QC_SCHEME_CLAMP | QC_SCHEME_BROADCAST},
     .plan = plan_clamp,
     .details = "add_clamp"},
    {.plan = NULL},
};
