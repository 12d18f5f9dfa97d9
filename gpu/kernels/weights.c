/* prepack, as an op of its own and as the first step of a conv. */
#include "gpu/kernels/weights.h"

#include "gpu/kernels/metadata.h"
#include "gpu/kernels/rows.h"

#define BLOCK_BYTES 16

uint32_t qc_depth_words(const qc_tensor *weights, qc_depth_order order) {
    uint32_t channels = order == QC_DEPTH_PADDED_TAPS ? qc_round_up(weights->c, 4) : weights->c;
    return qc_divide_up((uint64_t)channels * weights->h * weights->w, 4);
}

static qc_job_image block_image(const qc_tensor *weights, qc_depth_order order) {
    return (qc_job_image){
        .label = "packed weights",
        .format = QC_FORMAT_RGBA32I,
        .dimensions = 2,
        .extent = {qc_depth_words(weights, order), qc_divide_up(weights->n, 4), 1}};
}

static size_t block_count(const qc_tensor *weights, qc_depth_order order) {
    return (size_t)qc_depth_words(weights, order) * qc_divide_up(weights->n, 4);
}

bool qc_weights_fit_image(const qc_traits *traits, const qc_tensor *weights, qc_depth_order order) {
    qc_job_image image = block_image(weights, order);
    return image.extent[0] <= traits->max_image_2d && image.extent[1] <= traits->max_image_2d;
}

static void prepack(qc_builder *builder, const qc_tensor *weights, qc_depth_order order,
                    qc_binding target) {
    const char *module =
        target.kind == QC_BINDING_STORAGE_IMAGE ? "prepack_image" : "prepack_buffer";
    qc_dispatch dispatch = {.pipeline = qc_layout_pipeline(builder, module, 0, 0, 0),
                            .binding_count = 3,
                            .push = {order, qc_depth_words(weights, order)},
                            .push_count = 2};
    dispatch.bindings[0] = qc_metadata_upload(builder, &(qc_stage){.input = weights});
    dispatch.bindings[1] = target;
    dispatch.bindings[2] = qc_builder_tensor(builder, weights);
    qc_thread_pass(builder, dispatch, block_count(weights, order));
}

qc_binding qc_weights_pack(qc_builder *builder, const qc_tensor *weights, qc_depth_order order,
                           bool to_image) {
    qc_binding packed = to_image ? qc_builder_scratch_image(builder, block_image(weights, order))
                                 : qc_builder_scratch(builder, "packed weights",
                                                      block_count(weights, order) * BLOCK_BYTES);
    builder->untimed = true;
    prepack(builder, weights, order, packed);
    builder->untimed = false;
    if (to_image) {
        packed.kind = QC_BINDING_SAMPLED_IMAGE;
    }
    return packed;
}

qc_channel_block *qc_channel_tables(qc_builder *builder, const qc_stage *stage, size_t count) {
    size_t blocks = qc_divide_up(stage->weights->n, 4);
    qc_channel_block *tables = qc_job_allocate(builder->job, count * blocks * sizeof *tables);
    for (qc_channel_block *table = tables; table < tables + count * blocks; table += blocks) {
        for (uint32_t channel = 0; channel < stage->weights->n; channel++) {
            qc_channel_block *block = &table[channel / 4];
            if (stage->weight_scales) {
                block->scales[channel % 4] = ((const float *)stage->weight_scales->data)[channel];
            }
            if (stage->bias) {
                block->biases[channel % 4] = ((const float *)stage->bias->data)[channel];
            }
        }
    }
    return tables;
}

qc_channel_block *qc_channel_table(qc_builder *builder, const qc_stage *stage) {
    const qc_tensor *weights = stage->weights;
    size_t depth = (size_t)weights->c * weights->h * weights->w;
    qc_channel_block *table = qc_channel_tables(builder, stage, 1);
    for (uint32_t channel = 0; channel < weights->n; channel++) {
        const int8_t *filter = (const int8_t *)weights->data + channel * depth;
        int32_t sum = 0;
        for (size_t k = 0; k < depth; k++) {
            sum += filter[k];
        }
        table[channel / 4].sums[channel % 4] = sum;
    }
    return table;
}

static qc_outcome plan_buffer(qc_builder *builder, const qc_stage *stage,
                              const qc_kernel_row *row) {
    (void)row;
    prepack(builder, stage->input, stage->depth_order, qc_builder_tensor(builder, stage->output));
    return QC_OK;
}

/* The image's texels, row by row, are the 4h4w output. It is filled from the output first, so that
 * a texel that is never written comes back as poison. */
static qc_outcome plan_image(qc_builder *builder, const qc_stage *stage, const qc_kernel_row *row) {
    (void)row;
    qc_binding output = qc_builder_tensor(builder, stage->output);
    qc_binding image = qc_builder_image(builder, block_image(stage->input, stage->depth_order),
                                        qc_builder_host_tensor(builder, stage->output));
    prepack(builder, stage->input, stage->depth_order, image);
    qc_builder_barrier(builder, QC_ACCESS_SHADER_WRITE | QC_ACCESS_TRANSFER_WRITE,
                       QC_ACCESS_TRANSFER_READ | QC_ACCESS_TRANSFER_WRITE);
    qc_builder_copy(builder, QC_COMMAND_COPY_FROM_IMAGE,
                    (qc_copy){.from = image.resource,
                              .to = output.resource,
                              .to_offset = output.offset,
                              .bytes = image.bytes});
    return QC_OK;
}

#define ROW(storage, planner)                                                                      \
    {                                                                                              \
        .kernel = {.name = (storage),                                                              \
                   .op = QC_OP_PREPACK,                                                            \
                   .input_layouts = QC_BIT(QC_LAYOUT_NCHW),                                        \
                   .output_layouts = QC_BIT(QC_LAYOUT_4H4W),                                       \
                   .flags = QC_KERNEL_ALL_DEPTH_ORDERS},                                           \
        .plan = (planner)                                                                          \
    }

const qc_kernel_row qc_prepack_rows[] = {
    ROW("buffer", plan_buffer), ROW("image", plan_image), {.plan = NULL}};
