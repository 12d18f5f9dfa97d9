#include "gpu/kernels/linear/problem.h"

#include "gpu/kernels/metadata.h"

_Static_assert(sizeof((qc_row_problem *)0)->push <= QC_MAX_PUSH_WORDS * sizeof(uint32_t),
               "only 128 bytes of push constants are guaranteed");

#define TABLE_ENTRY_BYTES 16

/* The channels count as matrices too. */
static qc_row_view view_of(const qc_tensor *tensor) {
    const qc_strides strides = qc_tensor_strides(tensor);
    if (tensor->layout == QC_LAYOUT_4H4W) {
        return (qc_row_view){4 * strides.c, 4 * strides.h, 4, 16};
    }
    const uint32_t unit = tensor->layout == QC_LAYOUT_4W ? 4 : 1;
    return (qc_row_view){unit * strides.c, 4 * unit * strides.h, unit * strides.h, 4};
}

/* The shaders know only int8. A uint8 is one whose high bit is flipped, and so 128 less. */
static uint32_t flip_of(const qc_tensor *tensor) {
    return tensor->type == QC_TYPE_U8 ? 0x80808080U : 0;
}

static int32_t as_int8(const qc_tensor *tensor, int32_t value) {
    return tensor->type == QC_TYPE_U8 ? value + INT8_MIN : value;
}

static bool is_aligned(const qc_tensor *tensor) {
    const qc_row_view view = view_of(tensor);
    const bool holds_floats = tensor->type == QC_TYPE_F16 || tensor->type == QC_TYPE_F32;
    return view.row % (holds_floats ? 4 : 16) == 0;
}

qc_row_problem qc_row_problem_of(const qc_stage *stage) {
    const qc_tensor *input = stage->input, *output = stage->output;
    const uint32_t rows = input->n * input->c * input->h;
    return (qc_row_problem){
        .push = {.source = view_of(input),
                 .matrix_rows = input->h,
                 .rows = rows,
                 .span = stage->weights ? rows / stage->weights->n : rows,
                 .depth = input->w,
                 .outputs = output->w,
                 .blocks = qc_divide_up(input->w, QC_BLOCK_SIZE),
                 .source_flip = flip_of(input),
                 .source_zero_point = as_int8(input, stage->input_scales ? 0 : input->zero_point),
                 .source_scale = input->scale,
                 .row_scales = stage->input_scales ? stage->input_scales->w : 0,
                 .row_scales_are_half = (stage->schemes & QC_SCHEME_F16_ACTIVATION_SCALES) != 0,
                 .source_is_half = input->type == QC_TYPE_F16,
                 .source_is_aligned = is_aligned(input),
                 .has_source_zero_points = stage->input_zero_points != NULL,
                 .has_nibbles = (stage->schemes & QC_NIBBLE_SCHEMES) != 0,
                 .high_nibble_first = (stage->schemes & QC_SCHEME_HIGH_NIBBLE_FIRST) != 0},
        .rest = {.target = view_of(output),
                 .target_type = output->type == QC_TYPE_U8 ? QC_TYPE_I8 : output->type,
                 .target_flip = flip_of(output),
                 .target_zero_point = as_int8(output, output->zero_point),
                 .target_least = as_int8(output, stage->output_min),
                 .target_most = as_int8(output, stage->output_max),
                 .relu = stage->relu,
                 .has_whole_bias = stage->bias && stage->bias->type == QC_TYPE_I32,
                 .is_symmetric = (stage->schemes & QC_SCHEME_SYMMETRIC) != 0}};
}

static bool is_countable(const qc_tensor *tensor, qc_error *error) {
    const size_t elements = (size_t)view_of(tensor).matrix * tensor->n * tensor->c;
    return elements <= INT32_MAX ||
           qc_error_set(error, "the kernel counts up to %d elements, and a padded tensor has %zu",
                        INT32_MAX, elements);
}

bool qc_rows_fit(const qc_stage *stage, qc_error *error) {
    return is_countable(stage->input, error) && is_countable(stage->output, error);
}

qc_dispatch qc_row_dispatch(qc_builder *builder, const qc_stage *stage,
                            const qc_row_problem *problem, qc_job_pipeline pipeline) {
    qc_dispatch dispatch = {.pipeline = qc_builder_pipeline(builder, pipeline), .binding_count = 3};
    qc_dispatch_push(&dispatch, &problem->push, sizeof problem->push);
    dispatch.bindings[0] = qc_builder_upload(builder, "problem", QC_BINDING_UNIFORM_BUFFER,
                                             &problem->rest, sizeof problem->rest);
    dispatch.bindings[2] = qc_builder_tensor(builder, stage->input);
    dispatch.bindings[1] = qc_builder_tensor(builder, stage->output);
    return dispatch;
}

uint64_t qc_row_tiles(const qc_row_problem *problem, uint32_t tile_rows, uint32_t tile_outputs) {
    return (uint64_t)(problem->push.rows / problem->push.span) *
           qc_divide_up(problem->push.span, tile_rows) *
           qc_divide_up(problem->push.outputs, tile_outputs);
}

qc_binding qc_source_table(qc_builder *builder, const qc_stage *stage,
                           const qc_row_problem *problem, const qc_dispatch *product) {
    const size_t entries = (size_t)problem->push.rows * problem->push.blocks;
    qc_dispatch dispatch = *product;
    dispatch.pipeline =
        qc_builder_pipeline(builder, (qc_job_pipeline){.module = "source_table",
                                                       .constants = {QC_LOCAL_SIZE, 1, 1},
                                                       .constant_count = 3});
    dispatch.bindings[1] = qc_builder_scratch(builder, "source table", entries * TABLE_ENTRY_BYTES);
    /* A binding that is not read must be valid all the same. */
    dispatch.bindings[3] =
        qc_builder_tensor(builder, stage->input_scales ? stage->input_scales : stage->input);
    dispatch.bindings[4] = qc_builder_tensor(
        builder, stage->input_zero_points ? stage->input_zero_points : stage->input);
    dispatch.binding_count = 5;
    qc_thread_pass(builder, dispatch, entries);
    return dispatch.bindings[1];
}
