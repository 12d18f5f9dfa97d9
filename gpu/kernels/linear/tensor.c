/* The linear kernel on VK_NV_cooperative_matrix2: shaders/linear/tensor.comp. */
#include "gpu/kernels/linear/constants.h"
#include "gpu/kernels/tiling.h"

#define MODULE "tensor_coop2"
#define TILE 128
#define STEP 64
/* A scale, a bias and an offset for each output. */
#define FACTOR_BYTES (3 * TILE * sizeof(uint32_t))

#define FEATURES                                                                                   \
    (QC_FEATURE(COOPERATIVE_MATRIX) | QC_FEATURE(MEMORY_MODEL) | QC_FEATURE(INT8) |                \
     QC_FEATURE(SPIRV_1_6) | QC_FEATURE(WORKGROUP_MATRICES) | QC_FEATURE(FLEXIBLE_MATRICES) |      \
     QC_FEATURE(MATRIX_CONVERSIONS) | QC_FEATURE(PER_ELEMENT_OPERATIONS) |                         \
     QC_FEATURE(TENSOR_ADDRESSING))

static bool has_tile(const qc_workgroup_matrices *matrices) {
    const qc_matrix_size *unit = &matrices->granularity;
    return matrices->max_dimension >= TILE && TILE % unit->m == 0 && TILE % unit->n == 0 &&
           STEP % unit->k == 0;
}

static qc_outcome plan(qc_builder *builder, const qc_stage *stage, const qc_kernel_row *row) {
    const qc_workgroup_matrices *matrices = &builder->traits->workgroup_matrices;
    const qc_job_pipeline pipeline = {
        .module = MODULE,
        .constants = {QC_MATRIX_WORKGROUP_SIZE, 1, 1, QC_MATRIX_WORKGROUP_SIZE, TILE, TILE, STEP},
        .constant_count = 7,
        .shared_bytes = FACTOR_BYTES + matrices->reserved_shared_bytes};
    /* A device that lacks a feature is told so once the job is planned. */
    if (!(row->features & ~builder->traits->features) && !has_tile(matrices)) {
        qc_builder_pipeline(builder, pipeline);
        qc_error_set(builder->error, "the device lacks %s for int8 in %ux%ux%u on %u invocations",
                     qc_feature_name(QC_FEATURE_WORKGROUP_MATRICES), TILE, TILE, STEP,
                     QC_MATRIX_WORKGROUP_SIZE);
        return QC_SKIP_FEATURE;
    }
    qc_row_problem problem = qc_row_problem_of(stage);
    problem.push.blocks = 1;
    const qc_packing packing = {
        .order = QC_WEIGHTS_BY_FILTER, .quad_multiple = 1, .folds_scales = true};
    const qc_binding constants = qc_constants_upload(builder, stage, packing, &problem);
    qc_dispatch dispatch = qc_row_dispatch(builder, stage, &problem, pipeline);
    dispatch.bindings[dispatch.binding_count++] = constants;
    qc_builder_pass(builder, dispatch, qc_row_tiles(&problem, TILE, TILE));
    return QC_OK;
}

// clang-format off
const qc_kernel_row qc_tensor_rows[] = {
    {.kernel = {.name = "tensor-coop2", .family = "tensor", .form = "coop2",
                .op = QC_OP_LINEAR, .since = 2, .flags = QC_KERNEL_ACCUMULATORS,
                .input_layouts = QC_BIT(QC_LAYOUT_4W), .output_layouts = QC_BIT(QC_LAYOUT_4W),
                .input_channel_multiple = QC_QUAD_BYTES, .schemes = QC_SCHEME_CLAMP,
                .tile_width = TILE, .tile_channels = TILE, .tile_depth = 4 * STEP},
     .plan = plan, .features = FEATURES},
    {.plan = NULL}};
// clang-format on
