/* The fast depthwise conv. */
#include "gpu/kernels/geometry.h"
#include "gpu/kernels/metadata.h"
#include "gpu/kernels/rows.h"

#define TILE_WIDTH 2
#define LOCAL_SIZE 128

typedef struct sliding_tile {
    uint32_t width, rows, run_taps, run_stride;
} sliding_tile;

/* Each kind of run is a pipeline, so only the windows that networks use have one. */
static sliding_tile choose_tile(const qc_stage *stage) {
    const qc_window *width = &stage->width, *height = &stage->height;
    if ((width->taps != 3 && width->taps != 5) || width->stride > 2 || width->dilation > 1 ||
        height->stride != width->stride || height->dilation > 1 ||
        stage->output->c > stage->groups) {
        return (sliding_tile){TILE_WIDTH, 1, 1, 1};
    }
    return (sliding_tile){TILE_WIDTH, width->stride == 1 ? 2 : 1, width->taps, width->stride};
}

/* The Weights of shaders/fast/sliding.comp. */
static qc_binding upload_column_weights(qc_builder *builder, const qc_tensor *weights,
                                        uint32_t tile_rows) {
    size_t channels = qc_round_up(weights->n, 4);
    size_t bytes =
        (size_t)qc_round_up(weights->h + tile_rows - 1, 4) * weights->w * tile_rows * channels;
    int8_t(*words)[4] = qc_job_allocate(builder->job, bytes);
    const int8_t *weight = weights->data;
    for (size_t channel = 0; channel < weights->n; channel++) {
        for (size_t tap = 0; tap < (size_t)weights->h * weights->w; tap++, weight++) {
            for (size_t row = 0; row < tile_rows; row++) {
                size_t source_row = tap / weights->w + row;
                size_t column = source_row / 4 * weights->w + tap % weights->w;
                words[(column * tile_rows + row) * channels + channel][source_row % 4] = *weight;
            }
        }
    }
    return qc_builder_upload_kept(builder, "column weights", words, bytes);
}

static qc_outcome plan(qc_builder *builder, const qc_stage *stage, const qc_kernel_row *row) {
    const qc_tensor *output = stage->output;
    sliding_tile tile = choose_tile(stage);
    qc_conv_geometry geometry = qc_geometry_of(stage);
    geometry.push.row_length = qc_divisor_of(qc_divide_up(output->w, tile.width));
    geometry.push.image_rows = qc_divisor_of(qc_divide_up(output->h, tile.rows));
    geometry.push.channel_tiles = qc_divisor_of(qc_divide_up(output->c, 4));
    geometry.push.inner_depth = qc_divisor_of(stage->height.taps + tile.rows - 1);
    geometry.rest.bundle_outputs = output->c / stage->groups;
    qc_job_pipeline pipeline = {
        .module = row->details,
        .constants = {LOCAL_SIZE, 1, 1, tile.width, tile.rows, tile.run_taps, tile.run_stride,
                      stage->input->layout != QC_LAYOUT_4C1W, geometry.rest.wants_accumulators},
        .constant_count = 9};
    uint64_t threads = (uint64_t)output->n * geometry.push.image_rows.value *
                       geometry.push.row_length.value * geometry.push.channel_tiles.value;
    qc_dispatch dispatch =
        qc_geometry_dispatch(builder, stage, &geometry, pipeline,
                             upload_column_weights(builder, stage->weights, tile.rows));
    qc_builder_pass(builder, dispatch, qc_divide_up(threads, LOCAL_SIZE));
    return QC_OK;
}

const qc_kernel_row qc_sliding_rows[] = {
    {.kernel = {.name = "sliding-dot",
                .op = QC_OP_CONV,
                .input_layouts = QC_CHANNEL_LAYOUTS,
                .output_layouts = QC_CHANNEL_LAYOUTS,
                .flags = QC_KERNEL_ACCUMULATORS | QC_KERNEL_ONLY_DEPTHWISE |
                         QC_KERNEL_LAYOUTS_SHARE_PIPELINES,
                .tile_width = TILE_WIDTH,
                .family = "sliding",
                .form = "dot"},
     .plan = plan,
     .features = QC_FEATURE(INTEGER_DOT_PRODUCT),
     .details = "sliding_dot"},
    {.plan = NULL},
};
