/* The linear kernels that multiply quantized activations a tile at a time, through shared memory.
 */
#include "gpu/kernels/linear/tiled.h"

#include "gpu/kernels/linear/constants.h"
#include "gpu/kernels/tiling.h"

typedef struct tiled_shader {
    const char *module;
    const qc_tile_shape *tiles;
    bool is_grouped;      /* its sums are floats */
    bool scales_matrices; /* it converts and scales them as matrices */
} tiled_shader;

/* None splits the depth into slices. A row names the first that it may take. Each costs a
 * pipeline, so only the forms that are meant to be fast start with the large ones. */
// clang-format off
static const qc_tile_shape on_threads[] = {
    { 64,  64, 4,  4,  8, 1, 0},
    { 32,  32, 4,  4,  4, 1, 0},
    {0}};

static const qc_tile_shape on_matrices[] = {
    {128, 128, 4, 64, 32, 1, 0},
    {128,  64, 4, 32, 32, 1, 0},
    { 32,  32, 4, 16, 16, 1, 0},
    {0}};
// clang-format on

static const qc_matrix_size *matrix_for(const qc_kernel_row *row, const qc_traits *traits) {
    const tiled_shader *shader = row->details;
    return shader->scales_matrices ? qc_tiling_scaled_matrix(traits) : qc_tiling_matrix(traits);
}

static bool needs_matrices(const qc_kernel_row *row) {
    return (row->features & QC_FEATURE(COOPERATIVE_MATRIX)) != 0;
}

bool qc_linear_runs_on(const qc_kernel_row *row, const qc_traits *traits) {
    return !(row->features & ~traits->features) &&
           (!needs_matrices(row) || matrix_for(row, traits));
}

static qc_outcome plan(qc_builder *builder, const qc_stage *stage, const qc_kernel_row *row) {
    const tiled_shader *shader = row->details;
    const qc_matrix_size *matrix = needs_matrices(row) ? matrix_for(row, builder->traits) : NULL;
    if (needs_matrices(row) && !matrix) {
        return qc_tiling_skip(builder, shader->module, shader->scales_matrices);
    }
    if (!qc_rows_fit(stage, builder->error)) {
        return QC_SKIP_LIMIT;
    }
    qc_row_problem problem = qc_row_problem_of(stage);
    const qc_gemm gemm = {.pixels = problem.push.span,
                          .channels = problem.push.outputs,
                          .depth_quads = qc_divide_up(problem.push.depth, QC_QUAD_BYTES),
                          .scales_blocks = shader->is_grouped};
    const qc_tiling tiling = qc_tiling_first_filled(shader->tiles, &gemm, builder->traits, matrix);

    problem.push.blocks = shader->is_grouped ? problem.push.blocks : 1;
    /* The last tile loads past the last filter, and its last step past the end of those. */
    const qc_packing packing = {.order = QC_WEIGHTS_BY_FILTER,
                                .quad_multiple = shader->is_grouped ? 2 : 1,
                                .spare_filters = tiling.channels + 4 * tiling.step_quads,
                                .folds_scales = !shader->is_grouped};
    const qc_binding constants = qc_constants_upload(builder, stage, packing, &problem);
    problem.push.has_source_table = shader->is_grouped || stage->input_scales ||
                                    stage->weight_zero_points || problem.push.weight_zero_point;
    qc_dispatch dispatch = qc_row_dispatch(builder, stage, &problem,
                                           qc_tiling_pipeline(shader->module, &tiling, false));
    dispatch.bindings[3] = constants;
    dispatch.bindings[4] = problem.push.has_source_table
                               ? qc_source_table(builder, stage, &problem, &dispatch)
                               : constants;
    dispatch.binding_count = 5;
    qc_builder_pass(builder, dispatch, qc_row_tiles(&problem, tiling.pixels, tiling.channels));
    return QC_OK;
}

#define DOT QC_FEATURE(INTEGER_DOT_PRODUCT)
#define STATIC_SCHEMES (QC_FLOAT_OUTPUT_SCHEMES | QC_SCHEME_BATCHED_WEIGHTS)
#define GROUPS (QC_SCHEME_WEIGHT_GROUPS | QC_FLOAT_OUTPUT_SCHEMES)

// clang-format off
#define TILED_ROW(kind, variant, needs, layouts, kernel_flags, required, optional, ...)            \
    {.kernel = {.name = kind "-" variant, .family = (kind), .form = (variant),                     \
                .op = QC_OP_LINEAR, .since = 2, .flags = (kernel_flags),                           \
                QC_LINEAR_TILE((needs) == QC_MATRIX_FEATURES ? 64 : 32),                           \
                .input_layouts = (layouts), .output_layouts = (layouts),                           \
                .group_sizes = (required) & GROUPS ? QC_ALL_GROUP_SIZES : 0,                       \
                .required_schemes = (required), .schemes = (optional)},                            \
     .plan = plan, .features = (needs),                                                            \
     .details = &(const tiled_shader){kind "_" variant, __VA_ARGS__}}

#define INTEGER_ROW(variant, needs, tiles, layouts, optional)                                      \
    TILED_ROW("tiled", variant, needs, layouts, QC_KERNEL_ACCUMULATORS, 0, optional,               \
              tiles, false, false)

#define GROUPED_ROW(variant, needs, tiles, required, optional)                                     \
    TILED_ROW("grouped", variant, needs, QC_ROW_LAYOUTS, 0, GROUPS | (required), optional,         \
              tiles, true, (needs) == QC_MATRIX_FEATURES)

const qc_kernel_row qc_tiled_rows[] = {
    INTEGER_ROW("dot", DOT, on_threads, QC_ROW_LAYOUTS, QC_TILED_SCHEMES),
    INTEGER_ROW("accsat", DOT, on_threads + 1, QC_ROW_LAYOUTS,
                STATIC_SCHEMES | QC_SCHEME_ROW_SCALES),
    INTEGER_ROW("plain", 0, on_threads + 1, QC_ROW_LAYOUTS, QC_TILED_SCHEMES),
    INTEGER_ROW("narrow", DOT | QC_NARROW_STORAGE, on_threads + 1, QC_BIT(QC_LAYOUT_NCHW),
                STATIC_SCHEMES | QC_SCHEME_UINT8),
    INTEGER_ROW("coop", QC_MATRIX_FEATURES, on_matrices, QC_ROW_LAYOUTS, QC_TILED_SCHEMES),
    TILED_ROW("tiled", "scaled", QC_MATRIX_FEATURES, QC_ROW_LAYOUTS, 0, 0, STATIC_SCHEMES,
              on_matrices, false, true),
    GROUPED_ROW("dot", DOT, on_threads, 0, QC_GROUPED_SCHEMES),
    GROUPED_ROW("accsat", DOT, on_threads + 1, QC_NIBBLE_SCHEMES | QC_SCHEME_ROW_SCALES,
                QC_GROUP_SCHEMES | QC_SCHEME_HIGH_NIBBLE_FIRST | QC_SCHEME_F16_ACTIVATION_SCALES),
    GROUPED_ROW("plain", 0, on_threads + 1, 0, QC_GROUPED_SCHEMES),
    /* It holds two sums for each result, which the largest tile has no registers for. */
    GROUPED_ROW("coop", QC_MATRIX_FEATURES, on_matrices + 1, 0, QC_GROUPED_SCHEMES),
    {.plan = NULL}};
// clang-format on
