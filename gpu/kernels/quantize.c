/* quantize and dequantize, with the floats in a buffer or in a 3D image. */
#include "gpu/kernels/metadata.h"
#include "gpu/kernels/rows.h"

#define PLAIN_LAYOUTS (QC_BIT(QC_LAYOUT_NCHW) | QC_BIT(QC_LAYOUT_NHWC))

static qc_outcome plan_quantize(qc_builder *builder, const qc_stage *stage,
                                const qc_kernel_row *row) {
    bool from_image = stage->input->layout == QC_LAYOUT_TEXELS;
    /* The strides tell plain layouts apart, and a sampler hides an image's format. */
    uint32_t pipeline = qc_layout_pipeline(builder, row->details, stage->output->layout, 0,
                                           !from_image && stage->input->type == QC_TYPE_F16);
    qc_dispatch dispatch = qc_stage_dispatch(builder, stage, pipeline);
    if (from_image) {
        dispatch.bindings[2].kind = QC_BINDING_SAMPLED_IMAGE;
    }
    qc_thread_pass(builder, dispatch, qc_tensor_words(stage->output));
    return QC_OK;
}

static qc_outcome plan_dequantize(qc_builder *builder, const qc_stage *stage,
                                  const qc_kernel_row *row) {
    const qc_tensor *output = stage->output;
    bool is_half = output->type == QC_TYPE_F16;
    bool to_image = output->layout == QC_LAYOUT_TEXELS;
    const char *module = to_image && is_half ? "dequantize_image_f16" : row->details;
    uint32_t pipeline =
        qc_layout_pipeline(builder, module, output->layout, stage->input->layout, is_half);
    uint64_t texels = (uint64_t)output->n * qc_divide_up(output->c, 4) * output->h * output->w;
    qc_thread_pass(builder, qc_stage_dispatch(builder, stage, pipeline),
                   to_image ? texels : qc_tensor_words(output));
    return QC_OK;
}

#define ROW(storage, operation, inputs, outputs, planner, module)                                  \
    {                                                                                              \
        .kernel = {.name = (storage),                                                              \
                   .op = (operation),                                                              \
                   .input_layouts = (inputs),                                                      \
                   .output_layouts = (outputs),                                                    \
                   .float_types = QC_BIT(QC_TYPE_F32) | QC_BIT(QC_TYPE_F16)},                      \
        .plan = (planner), .details = (module)                                                     \
    }

#define UINT8_ROW(operation, input, output, planner, module)                                       \
    {                                                                                              \
        .kernel = {.name = "uint8",                                                                \
                   .op = (operation),                                                              \
                   .input_layouts = QC_BIT(input),                                                 \
                   .output_layouts = QC_BIT(output),                                               \
                   .since = 2,                                                                     \
                   .required_schemes = QC_SCHEME_UINT8},                                           \
        .plan = (planner), .details = (module)                                                     \
    }

const qc_kernel_row qc_quantize_rows[] = {
    ROW("buffer", QC_OP_QUANTIZE, PLAIN_LAYOUTS, QC_PACKED_LAYOUTS, plan_quantize,
        "quantize_buffer"),
    ROW("image", QC_OP_QUANTIZE, QC_BIT(QC_LAYOUT_TEXELS), QC_PACKED_LAYOUTS, plan_quantize,
        "quantize_image"),
    ROW("buffer", QC_OP_DEQUANTIZE, QC_PACKED_LAYOUTS, PLAIN_LAYOUTS, plan_dequantize,
        "dequantize_buffer"),
    ROW("image", QC_OP_DEQUANTIZE, QC_PACKED_LAYOUTS, QC_BIT(QC_LAYOUT_TEXELS), plan_dequantize,
        "dequantize_image"),
    {.kernel = {.name = "infinite",
                .op = QC_OP_QUANTIZE,
                .input_layouts = PLAIN_LAYOUTS,
                .output_layouts = QC_BIT(QC_LAYOUT_4W4C),
                .flags = QC_KERNEL_INFINITE_INPUTS,
                .since = 2},
     .plan = plan_quantize,
     .features = QC_FEATURE(KEEP_SPECIAL_VALUES),
     .details = "quantize_infinite"},
    UINT8_ROW(QC_OP_QUANTIZE, QC_LAYOUT_NCHW, QC_LAYOUT_4C, plan_quantize, "quantize_uint8"),
    UINT8_ROW(QC_OP_DEQUANTIZE, QC_LAYOUT_4C, QC_LAYOUT_NCHW, plan_dequantize, "dequantize_uint8"),
    {.plan = NULL},
};
