/* Transposed convs: direct, and by a GEMM and col2im. */
#include "gpu/kernels/conv.h"
#include "gpu/kernels/metadata.h"
#include "gpu/kernels/rows.h"
#include "gpu/kernels/weights.h"

/* The products of one slice, where the window allows so few. They then stay in a GPU's cache. */
#define SLICE_BYTES ((uint64_t)8 << 20)

/* The Push of shaders/conv/tile.glsl with TRANSPOSED. */
typedef struct deconv_push {
    qc_conv_push conv;
    uint32_t unused;
    uint32_t tap_step[2], source_step[2];
} deconv_push;

static deconv_push push_of(const qc_stage *stage) {
    deconv_push push = {.conv = qc_conv_push_of(stage, QC_DEPTH_PADDED_TAPS)};
    for (int axis = 0; axis < 2; axis++) {
        const qc_window *window = axis == 0 ? &stage->width : &stage->height;
        uint32_t common = window->stride;
        for (uint32_t other = window->dilation; other != 0;) {
            uint32_t rest = common % other;
            common = other;
            other = rest;
        }
        push.tap_step[axis] = window->stride / common;
        push.source_step[axis] = window->dilation / common;
    }
    return push;
}

/* ---- Direct ---- */

/* A channel table for each first tap, with the sums of the weights that land together with it. */
static qc_binding upload_phase_tables(qc_builder *builder, const qc_stage *stage,
                                      const uint32_t tap_step[2]) {
    const qc_tensor *weights = stage->weights;
    size_t blocks = qc_divide_up(weights->n, 4);
    size_t columns = qc_smaller(tap_step[0], weights->w);
    size_t phases = columns * qc_smaller(tap_step[1], weights->h);
    qc_channel_block *tables = qc_channel_tables(builder, stage, phases);
    const int8_t *weight = weights->data;
    for (uint32_t filter = 0; filter < weights->n; filter++) {
        for (size_t row = 0; row < (size_t)weights->c * weights->h; row++) {
            size_t first = row % weights->h % tap_step[1] * columns;
            for (uint32_t x = 0; x < weights->w; x++) {
                tables[(first + x % tap_step[0]) * blocks + filter / 4].sums[filter % 4] +=
                    *weight++;
            }
        }
    }
    return qc_builder_upload_kept(builder, "channel tables", tables,
                                  phases * blocks * sizeof *tables);
}

static qc_outcome plan_direct(qc_builder *builder, const qc_stage *stage,
                              const qc_kernel_row *row) {
    const qc_tensor *output = stage->output;
    deconv_push push = push_of(stage);
    qc_dispatch dispatch = qc_stage_dispatch(
        builder, stage,
        qc_layout_pipeline(builder, row->details, output->layout, stage->input->layout, 0));
    dispatch.binding_count = 5;
    dispatch.bindings[4] = upload_phase_tables(builder, stage, push.tap_step);
    dispatch.bindings[3] = qc_weights_pack(builder, stage->weights, QC_DEPTH_PADDED_TAPS, false);
    qc_dispatch_push(&dispatch, &push, sizeof push);
    uint64_t width_tiles = (uint64_t)qc_smaller(stage->width.stride, output->w) *
                           qc_divide_up(output->w, 4 * (uint64_t)stage->width.stride);
    qc_thread_pass(builder, dispatch,
                   width_tiles * qc_divide_up(output->c, 4) * push.conv.rows.end);
    return QC_OK;
}

/* ---- GEMM and col2im ---- */

/* The GEMM is a pointwise conv that returns accumulators. OHWI weights already are its filters, one
 * for each tap of each of the deconv's. */
typedef struct two_passes {
    const qc_stage *stage;
    qc_tensor filters, products; /* the products' sizes are those of the largest slice */
    qc_stage gemm;
    qc_dispatch multiplying, summing;
    uint32_t output_rows; /* of a slice of one image */
} two_passes;

/* A slice is several whole images, or some rows of one. Neighbouring slices of an image both
 * multiply the inputs whose taps land in both. */
static void size_slices(two_passes *passes) {
    const qc_stage *stage = passes->stage;
    qc_tensor *products = &passes->products;
    uint64_t rows = SLICE_BYTES / sizeof(int32_t) / products->c / products->w;
    uint64_t shared = qc_divide_up((uint64_t)(stage->height.taps - 1) * stage->height.dilation,
                                   stage->height.stride);
    rows = rows > 2 * shared ? rows : 2 * shared + 1;
    if (rows >= products->h) {
        products->n = qc_smaller(products->n, (uint32_t)(rows / products->h));
        passes->output_rows = stage->output->h;
    } else {
        products->n = 1;
        products->h = (uint32_t)rows;
        passes->output_rows = (uint32_t)(rows - shared) * stage->height.stride;
    }
}

static void run_slice(qc_builder *builder, two_passes *passes, uint32_t image, uint32_t row) {
    const qc_stage *stage = passes->stage;
    const qc_tensor *output = stage->output;
    const qc_window window = stage->height;
    /* The first input whose last tap lands on the row or below it. */
    int64_t above = (int64_t)row + window.pad_before - (int64_t)(window.taps - 1) * window.dilation;
    uint32_t first_input = qc_smaller(above > 0 ? qc_divide_up(above, window.stride) : 0,
                                      stage->input->h - passes->products.h);
    qc_tensor products = passes->products;
    products.n = qc_smaller(products.n, output->n - image);

    qc_stage gemm = passes->gemm;
    gemm.output = &products;
    gemm.height.pad_before = -(int32_t)first_input;
    qc_conv_push gemm_push = qc_conv_push_of(&gemm, QC_DEPTH_CHANNEL_INNERMOST);
    gemm_push.source_origin = -(int32_t)(image * qc_tensor_strides(stage->input).n);
    passes->multiplying.bindings[0] = qc_metadata_upload(builder, &gemm);
    qc_dispatch_push(&passes->multiplying, &gemm_push, sizeof gemm_push);

    qc_stage col2im = *stage;
    col2im.input = &products;
    col2im.height.pad_before -= (int32_t)(first_input * window.stride);
    deconv_push push = push_of(stage);
    push.conv.rows.first = image * output->h + row;
    push.conv.rows.end =
        (image + products.n - 1) * output->h + qc_smaller(row + passes->output_rows, output->h);
    passes->summing.bindings[0] = qc_metadata_upload(builder, &col2im);
    qc_dispatch_push(&passes->summing, &push, sizeof push);

    qc_thread_pass(builder, passes->multiplying,
                   (uint64_t)qc_divide_up(products.w, 4) * qc_divide_up(products.c, 8) *
                       gemm_push.rows.end);
    qc_thread_pass(builder, passes->summing,
                   (uint64_t)qc_divide_up(output->w, 4) * qc_divide_up(output->c, 4) *
                       (push.conv.rows.end - push.conv.rows.first));
}

static qc_binding upload_table(qc_builder *builder, const qc_channel_block *table,
                               uint32_t channels) {
    return qc_builder_upload_kept(builder, "channel table", table,
                                  qc_divide_up(channels, 4) * sizeof *table);
}

static void bind_passes(qc_builder *builder, two_passes *passes, const char *gemm_module) {
    const qc_stage *stage = passes->stage;
    qc_binding products = qc_builder_scratch(builder, "products",
                                             qc_tensor_words(&passes->products) * sizeof(int32_t));
    qc_dispatch *multiplying = &passes->multiplying;
    multiplying->pipeline =
        qc_layout_pipeline(builder, gemm_module, QC_LAYOUT_NCHW, stage->input->layout, 0);
    multiplying->binding_count = 5;
    multiplying->bindings[1] = products;
    multiplying->bindings[2] = qc_builder_tensor(builder, stage->input);
    multiplying->bindings[4] =
        upload_table(builder, qc_channel_table(builder, &passes->gemm), passes->filters.n);
    multiplying->bindings[3] =
        qc_weights_pack(builder, &passes->filters, QC_DEPTH_CHANNEL_INNERMOST, false);

    qc_dispatch *summing = &passes->summing;
    summing->pipeline =
        qc_layout_pipeline(builder, "col2im", stage->output->layout, QC_LAYOUT_NCHW, 0);
    summing->binding_count = 4;
    summing->bindings[1] = qc_builder_tensor(builder, stage->output);
    summing->bindings[2] = products;
    /* The GEMM has taken the zero point out, so this table has no sums of weights. */
    summing->bindings[3] =
        upload_table(builder, qc_channel_tables(builder, stage, 1), stage->output->c);
}

static qc_outcome plan_col2im(qc_builder *builder, const qc_stage *stage,
                              const qc_kernel_row *row) {
    const qc_window point = {.taps = 1, .stride = 1, .dilation = 1};
    two_passes passes = {.stage = stage, .filters = *stage->weights, .products = *stage->input};
    passes.filters.layout = passes.products.layout = QC_LAYOUT_NCHW;
    passes.filters.n *= passes.filters.h * passes.filters.w;
    passes.filters.h = passes.filters.w = 1;
    passes.products.type = QC_TYPE_I32;
    passes.products.c = passes.filters.n;
    passes.gemm = (qc_stage){.input = stage->input,
                             .weights = &passes.filters,
                             .groups = stage->groups,
                             .height = point,
                             .width = point};
    size_slices(&passes);

    const qc_tensor *products = &passes.products;
    double bytes = (double)sizeof(int32_t) * products->n * products->c * products->h * products->w;
    if (bytes > (double)builder->traits->max_storage_range) {
        qc_error_set(builder->error,
                     "maxStorageBufferRange is %.0f, and the products of the fewest rows need %.0f",
                     (double)builder->traits->max_storage_range, bytes);
        return QC_SKIP_LIMIT;
    }
    bind_passes(builder, &passes, row->details);
    for (uint32_t image = 0; image < stage->output->n; image += products->n) {
        for (uint32_t first = 0; first < stage->output->h; first += passes.output_rows) {
            run_slice(builder, &passes, image, first);
        }
    }
    return QC_OK;
}

#define ROW(algorithm, dot_form, needs, planner, module, ...)                                      \
    {                                                                                              \
        .kernel = {.name = algorithm "-" dot_form,                                                 \
                   .op = QC_OP_DECONV,                                                             \
                   .family = (algorithm),                                                          \
                   .form = (dot_form),                                                             \
                   .since = 2,                                                                     \
                   .flags = QC_KERNEL_ACCUMULATORS,                                                \
                   .input_layouts = QC_CHANNEL_LAYOUTS,                                            \
                   __VA_ARGS__},                                                                   \
        .plan = (planner), .features = (needs), .details = (module)                                \
    }

#define FORM(form, needs)                                                                          \
    ROW("direct", form, needs, plan_direct, "deconv_" form, .output_layouts = QC_CHANNEL_LAYOUTS), \
        ROW("col2im", form, needs, plan_col2im, "pointwise_" form,                                 \
            .output_layouts = QC_PACKED_LAYOUTS, .weight_layout = QC_LAYOUT_NHWC,                  \
            .tile_channels = 8)

const qc_kernel_row qc_deconv_rows[] = {FORM("dot", QC_FEATURE(INTEGER_DOT_PRODUCT)),
                                        FORM("accsat", QC_FEATURE(INTEGER_DOT_PRODUCT)),
                                        FORM("plain", 0),
                                        {.plan = NULL}};
