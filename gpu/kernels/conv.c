/* The convs in which a thread works alone: direct, pointwise, im2col and depthwise. */
#include "gpu/kernels/conv.h"

#include "gpu/kernels/metadata.h"
#include "gpu/kernels/rows.h"
#include "gpu/kernels/weights.h"

/* The most that columns of our own may take. More would only use memory. */
#define SLICE_BYTES ((size_t)64 << 20)

typedef struct conv_shader {
    const char *module;
    const char *image_module; /* with the weights in an image, or NULL */
    qc_depth_order depth_order;
} conv_shader;

qc_conv_push qc_conv_push_of(const qc_stage *stage, qc_depth_order order) {
    return (qc_conv_push){.group_inputs = stage->input->c / stage->groups,
                          .group_outputs = stage->output->c / stage->groups,
                          .depth_words = qc_depth_words(stage->weights, order),
                          .relu = stage->relu,
                          .rows = {0, stage->output->n * stage->output->h}};
}

static qc_dispatch conv_dispatch(qc_builder *builder, const qc_stage *stage,
                                 const conv_shader *shader, qc_binding input) {
    bool in_image = shader->image_module &&
                    qc_weights_fit_image(builder->traits, stage->weights, shader->depth_order);
    qc_dispatch dispatch = {
        .pipeline = qc_layout_pipeline(builder, in_image ? shader->image_module : shader->module,
                                       stage->output->layout, stage->input->layout, 0),
        .binding_count = 5};
    dispatch.bindings[0] = qc_metadata_upload(builder, stage);
    dispatch.bindings[1] = qc_builder_tensor(builder, stage->output);
    dispatch.bindings[2] = input;
    dispatch.bindings[4] =
        qc_builder_upload_kept(builder, "channel table", qc_channel_table(builder, stage),
                               qc_divide_up(stage->output->c, 4) * sizeof(qc_channel_block));
    dispatch.bindings[3] = qc_weights_pack(builder, stage->weights, shader->depth_order, in_image);
    return dispatch;
}

/* The bound input starts at the first of the rows. */
static void conv_pass(qc_builder *builder, const qc_stage *stage, const qc_kernel_row *row,
                      qc_dispatch dispatch, qc_row_range rows) {
    const conv_shader *shader = row->details;
    const qc_tensor *output = stage->output;
    qc_conv_push push = qc_conv_push_of(stage, shader->depth_order);
    push.rows = rows;
    push.source_origin = (int32_t)(rows.first * qc_tensor_strides(stage->input).h);
    qc_dispatch_push(&dispatch, &push, sizeof push);
    uint64_t row_tiles = (uint64_t)qc_divide_up(output->w, row->kernel.tile_width) *
                         qc_divide_up(output->c, row->kernel.tile_channels);
    qc_thread_pass(builder, dispatch, row_tiles * (rows.end - rows.first));
}

static qc_outcome plan_conv(qc_builder *builder, const qc_stage *stage, const qc_kernel_row *row) {
    qc_dispatch dispatch =
        conv_dispatch(builder, stage, row->details, qc_builder_tensor(builder, stage->input));
    conv_pass(builder, stage, row, dispatch,
              (qc_row_range){0, stage->output->n * stage->output->h});
    return QC_OK;
}

/* Columns that the stage has no room for go through a scratch buffer, some rows at a time. */
static qc_outcome plan_im2col(qc_builder *builder, const qc_stage *stage,
                              const qc_kernel_row *row) {
    qc_tensor columns = *stage->input;
    columns.layout = QC_LAYOUT_4W4C;
    columns.c = stage->groups * 4 * qc_depth_words(stage->weights, QC_DEPTH_CHANNEL_INNERMOST);
    columns.h = stage->output->h;
    columns.w = stage->output->w;

    uint32_t row_count = columns.n * columns.h;
    uint32_t slice_rows = row_count;
    qc_binding buffer;
    if (stage->columns &&
        stage->columns->bytes + stage->columns->guard_bytes <= builder->traits->max_storage_range) {
        buffer = qc_builder_tensor(builder, stage->columns);
    } else {
        size_t row_bytes = qc_tensor_strides(&columns).h * 4;
        slice_rows = row_bytes < SLICE_BYTES ? qc_smaller(SLICE_BYTES / row_bytes, row_count) : 1;
        buffer = qc_builder_scratch(builder, "columns", slice_rows * row_bytes);
    }

    qc_stage gather = *stage;
    gather.output = &columns;
    gather.depth_order = QC_DEPTH_CHANNEL_INNERMOST;
    qc_stage multiply = *stage;
    multiply.input = &columns;
    multiply.height = multiply.width = (qc_window){.taps = 1, .stride = 1, .dilation = 1};
    qc_dispatch gathering = qc_im2col_dispatch(builder, &gather, buffer);
    qc_dispatch multiplying = conv_dispatch(builder, &multiply, row->details, buffer);
    for (uint32_t first = 0; first < row_count; first += slice_rows) {
        qc_row_range rows = {first, qc_smaller(first + slice_rows, row_count)};
        qc_im2col_pass(builder, &gather, gathering, rows);
        conv_pass(builder, &multiply, row, multiplying, rows);
    }
    return QC_OK;
}

#define CONV(layouts, width, channels, more_flags)                                                 \
    .op = QC_OP_CONV, .input_layouts = (layouts), .output_layouts = (layouts),                     \
    .tile_width = (width), .tile_channels = (channels), .tile_depth = 4,                           \
    .flags = QC_KERNEL_ACCUMULATORS | (more_flags)

#define DIRECT CONV(QC_PACKED_LAYOUTS, 4, 4, 0)
#define POINTWISE CONV(QC_CHANNEL_LAYOUTS, 4, 8, QC_KERNEL_ONLY_POINTWISE)
#define POINTWISE_4W4C                                                                             \
    CONV(QC_BIT(QC_LAYOUT_4W4C), 4, 8,                                                             \
         QC_KERNEL_ONLY_POINTWISE | QC_KERNEL_NO_STRIDE | QC_KERNEL_NO_PADDING |                   \
             QC_KERNEL_NO_CROPPING)
#define IM2COL CONV(QC_CHANNEL_LAYOUTS, 4, 8, QC_KERNEL_SHOWS_COLUMNS)
#define DEPTHWISE CONV(QC_CHANNEL_LAYOUTS, 1, 4, QC_KERNEL_ONLY_DEPTHWISE)

#define BUFFER_SHADER(module, order) (&(const conv_shader){(module), NULL, (order)})
#define IMAGE_SHADER(module) (&(const conv_shader){module, module "_image", 0})

#define ROW(algorithm, dot_form, needs, traits, planner, shader)                                   \
    {                                                                                              \
        .kernel = {.name = algorithm "-" dot_form,                                                 \
                   .family = (algorithm),                                                          \
                   .form = (dot_form),                                                             \
                   traits},                                                                        \
        .plan = (planner), .features = (needs), .details = (shader)                                \
    }

#define FORM(form, needs)                                                                          \
    ROW("direct", form, needs, DIRECT, plan_conv,                                                  \
        BUFFER_SHADER("direct_" form, QC_DEPTH_PADDED_TAPS)),                                      \
        ROW("pointwise", form, needs, POINTWISE, plan_conv, IMAGE_SHADER("pointwise_" form)),      \
        ROW("pointwise-4w4c", form, needs, POINTWISE_4W4C, plan_conv,                              \
            IMAGE_SHADER("pointwise_4w4c_" form)),                                                 \
        ROW("im2col", form, needs, IM2COL, plan_im2col, IMAGE_SHADER("pointwise_" form)),          \
        ROW("depthwise", form, needs, DEPTHWISE, plan_conv,                                        \
            BUFFER_SHADER("depthwise_" form, QC_DEPTH_CHANNEL_INNERMOST))

const qc_kernel_row qc_conv_rows[] = {
    FORM("dot", QC_FEATURE(INTEGER_DOT_PRODUCT)),
    FORM("accsat", QC_FEATURE(INTEGER_DOT_PRODUCT)),
    FORM("plain", 0),
    {.kernel =
         {.name = "strict", .family = "strict", .form = "plain", .tier = QC_TIER_STRICT, DIRECT},
     .plan = plan_conv,
     .details = BUFFER_SHADER("strict", QC_DEPTH_PADDED_TAPS)},
    {.plan = NULL}};
