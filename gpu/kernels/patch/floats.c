/* The patch kernel for fp16 NCHW: shaders/patch/floats.comp. */
#include "gpu/kernels/geometry.h"
#include "gpu/kernels/patch/halo.h"
#include "gpu/kernels/rows.h"
#include "gpu/kernels/tiling.h"

#define TILE_PIXELS 128
#define TILE_CHANNELS 32
#define STEP 16

/* By tile, K, tap of the halo, and filter. The padding is 0. */
static qc_binding upload_filters(qc_builder *builder, const qc_tensor *weights, size_t halo_taps) {
    const size_t taps = (size_t)weights->h * weights->w, depth = weights->c * taps;
    const size_t bytes = qc_round_up(weights->n, TILE_CHANNELS) * depth * sizeof(uint16_t);
    uint16_t *packed = qc_job_allocate(builder->job, bytes);
    const uint16_t *source = weights->data;
    for (size_t filter = 0; filter < weights->n; filter++) {
        uint16_t *column =
            packed + filter / TILE_CHANNELS * TILE_CHANNELS * depth + filter % TILE_CHANNELS;
        for (size_t c = 0; c < weights->c; c++) {
            for (size_t tap = 0; tap < taps; tap++) {
                const size_t k = tap / halo_taps * weights->c + c;
                column[(k * halo_taps + tap % halo_taps) * TILE_CHANNELS] = *source++;
            }
        }
    }
    return qc_builder_upload_kept(builder, "filters", packed, bytes);
}

static qc_outcome plan(qc_builder *builder, const qc_stage *stage, const qc_kernel_row *row) {
    (void)row;
    const qc_tensor *weights = stage->weights, *output = stage->output;
    const uint32_t with_halo = qc_halo_row_length(stage, 1);
    const uint32_t taps = with_halo ? QC_HALO_TAPS : 1,
                   row_length = with_halo ? with_halo : output->w;
    qc_conv_geometry geometry = qc_geometry_of(stage);
    geometry.push.row_length = qc_divisor_of(row_length);
    geometry.push.image_rows = qc_divisor_of(output->h);
    geometry.push.channel_tiles = qc_divisor_of(qc_divide_up(output->c, TILE_CHANNELS));
    geometry.push.inner_depth = qc_divisor_of(weights->c);
    geometry.push.depth_quads = weights->c * weights->h * weights->w / taps;
    const qc_job_pipeline pipeline = {
        .module = "patch_f16",
        .constants = {TILE_PIXELS, 1, 1, TILE_PIXELS, taps, STEP, builder->traits->unrolls_slowly},
        .constant_count = 7,
        .shared_bytes = STEP * (TILE_PIXELS + 4 + taps * TILE_CHANNELS) * sizeof(float)};
    const qc_dispatch dispatch = qc_geometry_dispatch(builder, stage, &geometry, pipeline,
                                                      upload_filters(builder, weights, taps));
    const uint64_t pixel_tiles =
        qc_divide_up((uint64_t)output->n * output->h * row_length, TILE_PIXELS);
    qc_builder_pass(builder, dispatch, pixel_tiles * geometry.push.channel_tiles.value);
    return QC_OK;
}

// clang-format off
const qc_kernel_row qc_patch_float_rows[] = {
    {.kernel = {.name = "nchw-patch-f16", .family = "patch", .form = "f16", .op = QC_OP_FCONV,
                .since = 2, .flags = QC_KERNEL_NO_GROUPS, .input_channel_multiple = STEP,
                .input_layouts = QC_BIT(QC_LAYOUT_NCHW), .output_layouts = QC_BIT(QC_LAYOUT_NCHW),
                .tile_width = TILE_PIXELS / 2, .tile_channels = TILE_CHANNELS, .tile_depth = STEP},
     .plan = plan, .features = QC_FEATURE(STORAGE_16BIT)},
    {.plan = NULL}};
// clang-format on
