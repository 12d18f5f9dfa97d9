/* The linear kernels that take the weights straight from memory into registers: matrix times
 * vector, and its counterpart for many rows of floats. */
#include "gpu/kernels/linear/constants.h"
#include "gpu/kernels/metadata.h"
#include "gpu/kernels/tiling.h"

#define FLOAT_ROWS 4
#define COLUMN_THREADS 128
#define COLUMN_OUTPUTS 32
#define COLUMN_SLICES (COLUMN_THREADS * 4 / COLUMN_OUTPUTS)

typedef struct vector_shader {
    const char *module;
    uint32_t threads;
} vector_shader;

static qc_packing interleaved(uint32_t filters) {
    return (qc_packing){.order = QC_WEIGHTS_INTERLEAVED,
                        .interleaved_filters = filters,
                        .quad_multiple = 2,
                        .spare_filters = filters - 4};
}

static uint32_t weight_bits(const qc_row_problem *problem) {
    return problem->push.has_nibbles ? 4 : 8;
}

static qc_outcome plan_vector(qc_builder *builder, const qc_stage *stage,
                              const qc_kernel_row *row) {
    if (!qc_rows_fit(stage, builder->error)) {
        return QC_SKIP_LIMIT;
    }
    const bool is_narrow = (row->features & QC_NARROW_STORAGE) != 0;
    qc_row_problem problem = qc_row_problem_of(stage);
    const qc_binding constants = qc_constants_upload(
        builder, stage, is_narrow ? (qc_packing){.order = QC_WEIGHTS_AS_GIVEN} : interleaved(4),
        &problem);
    const vector_shader *shader = row->details;
    const uint32_t threads = shader->threads, fours = row->kernel.tile_channels / 4;
    qc_dispatch dispatch = qc_row_dispatch(
        builder, stage, &problem,
        (qc_job_pipeline){
            .module = shader->module,
            .constants = {threads, 1, 1, threads, is_narrow ? 0 : weight_bits(&problem), fours},
            .constant_count = 6,
            .shared_bytes = threads * fours * QC_QUAD_BYTES});
    dispatch.bindings[dispatch.binding_count++] = constants;
    if (is_narrow) {
        dispatch.bindings[dispatch.binding_count++] = qc_builder_tensor(builder, stage->weights);
    } else if (!(stage->schemes & QC_FLOAT_INPUT_SCHEMES)) {
        const qc_binding table = qc_source_table(builder, stage, &problem, &dispatch);
        dispatch.bindings[dispatch.binding_count++] = table;
    }
    qc_builder_pass(builder, dispatch, qc_row_tiles(&problem, 1, 4 * fours));
    return QC_OK;
}

static qc_outcome plan_columns(qc_builder *builder, const qc_stage *stage,
                               const qc_kernel_row *row) {
    (void)row;
    if (!qc_rows_fit(stage, builder->error)) {
        return QC_SKIP_LIMIT;
    }
    qc_row_problem problem = qc_row_problem_of(stage);
    const qc_binding constants =
        qc_constants_upload(builder, stage, interleaved(COLUMN_OUTPUTS), &problem);
    qc_dispatch dispatch = qc_row_dispatch(
        builder, stage, &problem,
        (qc_job_pipeline){.module = "vector_columns",
                          .constants = {COLUMN_THREADS, 1, 1, COLUMN_THREADS, weight_bits(&problem),
                                        problem.push.source_is_half, problem.push.scales_are_half},
                          .constant_count = 7,
                          .shared_bytes = 2 * (COLUMN_THREADS + COLUMN_SLICES) * QC_QUAD_BYTES});
    dispatch.bindings[dispatch.binding_count++] = constants;
    qc_builder_pass(builder, dispatch, qc_row_tiles(&problem, 1, COLUMN_OUTPUTS));
    return QC_OK;
}

static qc_outcome plan_floats(qc_builder *builder, const qc_stage *stage,
                              const qc_kernel_row *row) {
    qc_row_problem problem = qc_row_problem_of(stage);
    const qc_binding constants = qc_constants_upload(builder, stage, interleaved(4), &problem);
    qc_dispatch dispatch =
        qc_row_dispatch(builder, stage, &problem,
                        (qc_job_pipeline){.module = row->details,
                                          .constants = {QC_LOCAL_SIZE, 1, 1, QC_LOCAL_SIZE,
                                                        weight_bits(&problem), FLOAT_ROWS},
                                          .constant_count = 6});
    dispatch.bindings[dispatch.binding_count++] = constants;
    qc_thread_pass(builder, dispatch, qc_row_tiles(&problem, FLOAT_ROWS, 4));
    return QC_OK;
}

#define SUBGROUPS QC_FEATURE(SUBGROUP_ARITHMETIC)
#define FLOATS (QC_FLOAT_INPUT_SCHEMES | QC_FLOAT_OUTPUT_SCHEMES)
#define NIBBLE_GROUPS (QC_NIBBLE_SCHEMES | QC_SCHEME_WEIGHT_GROUPS)
#define NIBBLE_OPTIONS (QC_GROUP_SCHEMES | QC_SCHEME_HIGH_NIBBLE_FIRST)

// clang-format off
/* `step` is the depth that one invocation takes at a time. */
#define VECTOR_ROW(variant, module, needs, layouts, threads, outputs, step, required, optional)    \
    {.kernel = {.name = "vector-" variant, .family = "vector", .form = (variant),                  \
                .op = QC_OP_LINEAR, .since = 2,                                                    \
                .input_layouts = (layouts), .output_layouts = (layouts),                           \
                .tile_width = 1, .tile_channels = (outputs),                                       \
                .tile_depth = (threads) * (step), .group_sizes = QC_ALL_GROUP_SIZES,               \
                .required_schemes = (required), .schemes = (optional)},                            \
     .plan = plan_vector, .features = (needs), .details = &(const vector_shader){module, threads}}

const qc_kernel_row qc_vector_rows[] = {
    VECTOR_ROW("subgroup", "vector_subgroup", SUBGROUPS, QC_ROW_LAYOUTS, 64, 8, 8,
               FLOATS | NIBBLE_GROUPS, NIBBLE_OPTIONS),
    VECTOR_ROW("shared", "vector_shared", 0, QC_ROW_LAYOUTS, 64, 8, 8,
               FLOATS | NIBBLE_GROUPS, NIBBLE_OPTIONS),
    VECTOR_ROW("bytes", "vector_subgroup", SUBGROUPS, QC_ROW_LAYOUTS, 64, 8, 4,
               FLOATS, QC_GROUP_SCHEMES | QC_SCHEME_UINT8_WEIGHTS),
    VECTOR_ROW("dot", "vector_dot", SUBGROUPS | QC_FEATURE(INTEGER_DOT_PRODUCT), QC_ROW_LAYOUTS,
               32, 4, QC_BLOCK_SIZE,
               QC_INPUT_SCALE_SCHEMES | QC_FLOAT_OUTPUT_SCHEMES | NIBBLE_GROUPS,
               NIBBLE_OPTIONS | QC_SCHEME_SYMMETRIC | QC_SCHEME_F16_ACTIVATION_SCALES),
    VECTOR_ROW("narrow", "vector_narrow", QC_NARROW_STORAGE, QC_BIT(QC_LAYOUT_NCHW), 64, 8, 1,
               FLOATS, QC_ANY_WEIGHT_SCHEMES),
    {.kernel = {.name = "vector-columns", .family = "vector", .form = "columns",
                .op = QC_OP_LINEAR, .since = 2,
                .input_layouts = QC_ROW_LAYOUTS, .output_layouts = QC_ROW_LAYOUTS,
                .tile_width = 1, .tile_channels = COLUMN_OUTPUTS,
                .tile_depth = COLUMN_SLICES * QC_BLOCK_SIZE, .group_sizes = QC_ALL_GROUP_SIZES,
                .required_schemes = FLOATS | NIBBLE_GROUPS, .schemes = NIBBLE_OPTIONS},
     .plan = plan_columns},
    {.kernel = {.name = "floats-plain", .family = "floats", .form = "plain",
                .op = QC_OP_LINEAR, .since = 2,
                .input_layouts = QC_ROW_LAYOUTS, .output_layouts = QC_ROW_LAYOUTS,
                .tile_width = FLOAT_ROWS, .tile_depth = 8, .group_sizes = QC_ALL_GROUP_SIZES,
                .required_schemes = FLOATS, .schemes = QC_ANY_WEIGHT_SCHEMES},
     .plan = plan_floats, .details = "floats"},
    {.plan = NULL}};
// clang-format on
