/* Conv as an implicit GEMM, from packed layouts and from NCHW.
 *
 * Neighbouring groups are joined into bundles whose filters are block-diagonal, with zeros between
 * the blocks. A bundle starts on a word in both tensors, so the shader needs no masks or shifts. */
#include "gpu/kernels/geometry.h"
#include "gpu/kernels/metadata.h"
#include "gpu/kernels/rows.h"
#include "gpu/kernels/tiling.h"

#include <string.h>

/* No tile is narrower, so joining groups up to this many filters adds no work. */
#define LEAST_TILE_CHANNELS 16

typedef struct implicit_shader {
    const char *module;
    bool on_matrices;
    bool along_width;
} implicit_shader;

typedef struct bundling {
    uint32_t groups;     /* in one bundle */
    uint32_t tap_length; /* its input channels, padded to words where the source packs them */
    bool window_innermost;
} bundling;

static size_t element_bytes(const qc_tensor *tensor) {
    return tensor->type == QC_TYPE_F16 ? 2 : 1;
}

static bundling bundle_groups(const qc_stage *stage) {
    bool planar = stage->input->layout == QC_LAYOUT_NCHW;
    uint32_t inputs = stage->weights->c, outputs = stage->output->c / stage->groups;
    uint32_t groups = 1;
    /* Floats are stored one by one, and an infinity must not meet another group's zeros. */
    while (stage->input->type == QC_TYPE_I8 && groups < stage->groups &&
           (groups * outputs % 4 || (!planar && groups * inputs % 4) ||
            2 * groups * outputs <= LEAST_TILE_CHANNELS)) {
        groups *= 2;
    }
    groups = qc_smaller(groups, stage->groups);
    return (bundling){.groups = groups,
                      .tap_length = planar ? groups * inputs : qc_round_up(groups * inputs, 4),
                      .window_innermost = planar && stage->weights->layout == QC_LAYOUT_NCHW};
}

/* Each bundle's filters are padded to whole tiles, and each filter to whole steps. */
static qc_binding upload_filters(qc_builder *builder, const qc_stage *stage, bundling bundle,
                                 const qc_conv_geometry *geometry, uint32_t tile_channels) {
    const qc_tensor *weights = stage->weights;
    qc_strides from = qc_tensor_strides(weights);
    size_t size = element_bytes(weights), taps = (size_t)weights->h * weights->w;
    size_t tap_step = bundle.window_innermost ? 1 : bundle.tap_length;
    size_t channel_step = bundle.window_innermost ? taps : 1;
    size_t row_bytes = (size_t)geometry->push.depth_quads * QC_QUAD_BYTES;
    size_t bytes = row_bytes * geometry->push.channel_tiles.value * tile_channels;
    char *packed = qc_job_allocate(builder->job, bytes);
    for (uint32_t filter = 0; filter < weights->n; filter++) {
        size_t within = filter % geometry->rest.bundle_outputs;
        size_t first_row = (size_t)filter / geometry->rest.bundle_outputs *
                           geometry->push.bundle_tiles.value * tile_channels;
        size_t first_channel = within / (weights->n / stage->groups) * weights->c;
        char *row = packed + (first_row + within) * row_bytes;
        const char *source = (const char *)weights->data + filter * from.n * size;
        for (size_t c = 0; c < weights->c; c++) {
            for (size_t tap = 0; tap < taps; tap++) {
                size_t k = tap * tap_step + (first_channel + c) * channel_step;
                memcpy(row + k * size, source + (c * from.c + tap * from.w) * size, size);
            }
        }
    }
    return qc_builder_upload_kept(builder, "filters", packed, bytes);
}

static qc_outcome plan(qc_builder *builder, const qc_stage *stage, const qc_kernel_row *row) {
    const implicit_shader *shader = row->details;
    const qc_matrix_size *matrix = shader->on_matrices ? qc_tiling_matrix(builder->traits) : NULL;
    if (shader->on_matrices && !matrix) {
        return qc_tiling_skip(builder, shader->module, false);
    }
    const qc_tensor *input = stage->input, *output = stage->output;
    bundling bundle = bundle_groups(stage);
    uint32_t taps = stage->height.taps * stage->width.taps;
    uint32_t row_length =
        qc_round_up(output->w, shader->along_width ? 4 / element_bytes(input) : 1);
    qc_gemm gemm = {
        .pixels = (uint64_t)output->n * output->h * row_length,
        .channels = output->c / stage->groups * bundle.groups,
        .depth_quads = qc_divide_up(element_bytes(input) * bundle.tap_length * taps, QC_QUAD_BYTES),
        .bundles = qc_divide_up(stage->groups, bundle.groups),
        .gathered = input->layout == QC_LAYOUT_NCHW ? QC_QUAD_BYTES / element_bytes(input) : 0};
    qc_tiling tiling = qc_tiling_choose(&gemm, builder->traits, matrix);

    qc_conv_geometry geometry = qc_geometry_of(stage);
    geometry.push.row_length = qc_divisor_of(row_length);
    geometry.push.image_rows = qc_divisor_of(output->h);
    geometry.push.bundle_tiles = qc_divisor_of(qc_divide_up(gemm.channels, tiling.channels));
    geometry.push.channel_tiles = qc_divisor_of(gemm.bundles * geometry.push.bundle_tiles.value);
    geometry.push.inner_depth =
        qc_divisor_of(bundle.window_innermost ? taps : bundle.tap_length / (gemm.gathered ? 1 : 4));
    geometry.push.bundle_inputs = bundle.groups * stage->weights->c;
    geometry.rest.bundle_outputs = gemm.channels;
    geometry.push.depth_quads = qc_round_up(gemm.depth_quads, tiling.step_quads);
    geometry.rest.window_innermost = bundle.window_innermost;

    bool whole_quads = input->layout == QC_LAYOUT_4C && bundle.tap_length % QC_QUAD_BYTES == 0 &&
                       qc_round_up(input->c, 4) % QC_QUAD_BYTES == 0;
    qc_dispatch dispatch = qc_geometry_dispatch(
        builder, stage, &geometry,
        qc_tiling_pipeline(shader->module, &tiling, whole_quads || shader->along_width),
        upload_filters(builder, stage, bundle, &geometry, tiling.channels));
    qc_builder_pass(builder, dispatch,
                    (uint64_t)qc_divide_up(gemm.pixels, tiling.pixels) *
                        geometry.push.channel_tiles.value);
    return QC_OK;
}

#define DOT QC_FEATURE(INTEGER_DOT_PRODUCT)
#define MATRICES QC_MATRIX_FEATURES

#define INT8                                                                                       \
    .op = QC_OP_CONV, .output_layouts = QC_CHANNEL_LAYOUTS,                                        \
    .flags = QC_KERNEL_ACCUMULATORS | QC_KERNEL_LAYOUTS_SHARE_PIPELINES
#define FP16 .op = QC_OP_FCONV, .output_layouts = QC_BIT(QC_LAYOUT_NCHW)
#define TILE .tile_width = 16, .tile_channels = LEAST_TILE_CHANNELS, .tile_depth = QC_QUAD_BYTES

// clang-format off
#define PACKED_ROW(arithmetic, needs)                                                              \
    {.kernel = {.name = "implicit-" arithmetic, .family = "implicit", .form = (arithmetic),        \
                .input_layouts = QC_CHANNEL_LAYOUTS, INT8, TILE},                                  \
     .plan = plan, .features = (needs),                                                            \
     .details = &(const implicit_shader){"implicit_" arithmetic, (needs) == MATRICES, false}}

#define PLANAR_ROW(arithmetic, needs, type, loads, wide, filters, filter_layout)                   \
    {.kernel = {.name = "nchw-" loads "-" filters "-" arithmetic, .family = "nchw-" loads,         \
                .form = (arithmetic), .pipeline_key = "nchw-" loads "-" arithmetic,                \
                .input_layouts = QC_BIT(QC_LAYOUT_NCHW), .weight_layout = (filter_layout),         \
                type, TILE},                                                                       \
     .plan = plan, .features = (needs),                                                            \
     .details = &(const implicit_shader){"nchw_" arithmetic, (needs) == MATRICES, (wide)}}

const qc_kernel_row qc_implicit_rows[] = {
    PACKED_ROW("dot", DOT),
    PACKED_ROW("coop", MATRICES),
    PLANAR_ROW("dot", DOT, INT8, "depth", false, "oihw", QC_LAYOUT_NCHW),
    PLANAR_ROW("dot", DOT, INT8, "depth", false, "ohwi", QC_LAYOUT_NHWC),
    PLANAR_ROW("dot", DOT, INT8, "width", true, "oihw", QC_LAYOUT_NCHW),
    PLANAR_ROW("dot", DOT, INT8, "width", true, "ohwi", QC_LAYOUT_NHWC),
    PLANAR_ROW("coop", MATRICES, INT8, "width", true, "oihw", QC_LAYOUT_NCHW),
    PLANAR_ROW("coop", MATRICES, INT8, "width", true, "ohwi", QC_LAYOUT_NHWC),
    PLANAR_ROW("f16", 0, FP16, "depth", false, "oihw", QC_LAYOUT_NCHW),
    PLANAR_ROW("f16", 0, FP16, "depth", false, "ohwi", QC_LAYOUT_NHWC),
    PLANAR_ROW("f16", 0, FP16, "width", true, "oihw", QC_LAYOUT_NCHW),
    PLANAR_ROW("f16", 0, FP16, "width", true, "ohwi", QC_LAYOUT_NHWC),
    {.plan = NULL}};
// clang-format on
