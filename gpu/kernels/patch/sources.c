/* The patch kernel for sources that are not 4c: NCHW, which a pass of its own turns into 4c, and
 * the rows of a linear, which are a 1x1 conv's pixels as they stand. Both choose their own tile. */
#include "gpu/kernels/geometry.h"
#include "gpu/kernels/metadata.h"
#include "gpu/kernels/patch/patch.h"

/* What an invocation of shaders/patch/interleave.comp takes, and how many share a pixel. */
#define RUN_PIXELS 4
#define QUADS_TOGETHER 4

static qc_outcome plan_planar(qc_builder *builder, const qc_stage *stage,
                              const qc_kernel_row *row) {
    (void)row;
    qc_tensor input = *stage->input;
    input.layout = QC_LAYOUT_4C;
    qc_stage conv = *stage;
    conv.input = &input;
    qc_dispatch product;
    uint64_t groups = 0;
    const qc_outcome outcome = qc_patch_dispatch(
        builder, &conv, qc_patch_any_row(&conv, builder->traits), &product, &groups);
    if (outcome != QC_OK) {
        return outcome;
    }
    qc_dispatch interleave = product;
    interleave.pipeline =
        qc_builder_pipeline(builder, (qc_job_pipeline){.module = "interleave",
                                                       .constants = {QC_LOCAL_SIZE, 1, 1},
                                                       .constant_count = 3});
    interleave.binding_count = 3;
    interleave.bindings[1] = product.bindings[2] =
        qc_builder_scratch(builder, "input in 4c", input.bytes);
    qc_thread_pass(builder, interleave,
                   (uint64_t)input.n * qc_divide_up((uint64_t)input.h * input.w, RUN_PIXELS) *
                       qc_round_up(input.c / QC_QUAD_BYTES, QUADS_TOGETHER));
    qc_builder_pass(builder, product, groups);
    return QC_OK;
}

typedef struct pointwise_conv {
    qc_stage stage;
    qc_tensor input, weights, output;
} pointwise_conv;

static qc_tensor as_pixels(qc_tensor rows) {
    const uint32_t count = rows.n * rows.c * rows.h;
    rows.layout = QC_LAYOUT_4C;
    rows.c = rows.w;
    rows.w = count;
    rows.n = rows.h = 1;
    return rows;
}

static void view_as_conv(const qc_stage *linear, pointwise_conv *conv) {
    *conv = (pointwise_conv){*linear, as_pixels(*linear->input), *linear->weights,
                             as_pixels(*linear->output)};
    conv->weights.n = conv->output.c;
    conv->weights.c = conv->input.c;
    conv->weights.h = conv->weights.w = 1;
    conv->stage.input = &conv->input;
    conv->stage.weights = &conv->weights;
    conv->stage.output = &conv->output;
    conv->stage.groups = 1;
    conv->stage.height = conv->stage.width = (qc_window){.taps = 1, .stride = 1, .dilation = 1};
}

static qc_outcome plan_linear(qc_builder *builder, const qc_stage *stage,
                              const qc_kernel_row *row) {
    (void)row;
    pointwise_conv conv;
    view_as_conv(stage, &conv);
    const qc_kernel_row *tile = qc_patch_any_row(&conv.stage, builder->traits);
    return tile->plan(builder, &conv.stage, tile);
}

enum { PLANAR_ROW, LINEAR_ROW };

// clang-format off
const qc_kernel_row qc_patch_source_rows[] = {
    [PLANAR_ROW] =
    {.kernel = {.name = "nchw-patch-coop", .family = "patch", .op = QC_OP_CONV, QC_PATCH_KERNEL,
                .pipeline_key = QC_PATCH_SMALLEST_KEY,
                .flags = QC_PATCH_FLAGS, .tile_width = RUN_PIXELS, .tile_channels = 16,
                .tile_depth = 64,
                .input_layouts = QC_BIT(QC_LAYOUT_NCHW), .output_layouts = QC_BIT(QC_LAYOUT_4C)},
     .plan = plan_planar, .features = QC_MATRIX_FEATURES},
    [LINEAR_ROW] =
    {.kernel = {.name = "patch-coop", .family = "patch", .op = QC_OP_LINEAR, QC_PATCH_KERNEL,
                .pipeline_key = QC_PATCH_SMALLEST_KEY, .tile_width = 32, .tile_channels = 16,
                .tile_depth = 64,
                .input_layouts = QC_BIT(QC_LAYOUT_4W), .output_layouts = QC_BIT(QC_LAYOUT_4W)},
     .plan = plan_linear, .features = QC_MATRIX_FEATURES},
    {.plan = NULL}};
// clang-format on

const qc_kernel_row *qc_patch_row_for_linear(const qc_stage *stage, const qc_traits *traits) {
    if (stage->schemes || stage->input->layout != QC_LAYOUT_4W ||
        stage->output->layout != QC_LAYOUT_4W) {
        return NULL;
    }
    pointwise_conv conv;
    view_as_conv(stage, &conv);
    return qc_patch_takes(&conv.stage, traits) ? &qc_patch_source_rows[LINEAR_ROW] : NULL;
}
