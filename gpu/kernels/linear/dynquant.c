/* dynquant: a workgroup for each row, or for several blocks. */
#include "gpu/kernels/linear/problem.h"

#define THREADS 128
#define THREAD_ELEMENTS 4

static qc_outcome plan(qc_builder *builder, const qc_stage *stage, const qc_kernel_row *row) {
    if (!qc_rows_fit(stage, builder->error)) {
        return QC_SKIP_LIMIT;
    }
    const bool by_blocks = (stage->schemes & QC_SCHEME_BLOCK_SCALES) != 0;
    qc_row_problem problem = qc_row_problem_of(stage);
    problem.push.blocks = stage->output_scales->w;
    qc_dispatch dispatch =
        qc_row_dispatch(builder, stage, &problem,
                        (qc_job_pipeline){.module = row->details,
                                          .constants = {THREADS, 1, 1, THREADS, by_blocks},
                                          .constant_count = 5,
                                          .shared_bytes = THREADS * sizeof(float[2])});
    dispatch.bindings[3] = qc_builder_tensor(builder, stage->output_scales);
    /* A binding that is not written must be valid all the same. */
    dispatch.bindings[4] = stage->output_zero_points
                               ? qc_builder_tensor(builder, stage->output_zero_points)
                               : dispatch.bindings[3];
    dispatch.binding_count = 5;
    qc_builder_pass(builder, dispatch,
                    qc_divide_up((uint64_t)problem.push.rows * problem.push.blocks,
                                 by_blocks ? THREADS * THREAD_ELEMENTS / QC_BLOCK_SIZE : 1));
    return QC_OK;
}

// clang-format off
#define ROW(variant, needs, layouts, more_schemes)                                                 \
    {.kernel = {.name = (variant), .family = "reduce", .form = (variant),                          \
                .op = QC_OP_DYNQUANT, .since = 2,                                                  \
                .input_layouts = QC_BIT(QC_LAYOUT_NCHW), .output_layouts = (layouts),              \
                .float_types = QC_BIT(QC_TYPE_F32) | QC_BIT(QC_TYPE_F16),                          \
                .tile_depth = THREADS * THREAD_ELEMENTS,                                           \
                .schemes = QC_SCHEME_UINT8 | QC_SCHEME_SYMMETRIC | QC_SCHEME_BLOCK_SCALES |        \
                           (more_schemes)},                                                        \
     .plan = plan, .features = (needs), .details = "dynquant_" variant}

/* A linear's `dynamic` cases take the first that fits, so that one needs no feature. */
const qc_kernel_row qc_dynquant_rows[] = {
    ROW("shared", 0, QC_ROW_LAYOUTS, 0),
    ROW("subgroup", QC_FEATURE(SUBGROUP_ARITHMETIC), QC_ROW_LAYOUTS, 0),
    ROW("narrow", QC_NARROW_STORAGE, QC_BIT(QC_LAYOUT_NCHW) | QC_ROW_LAYOUTS,
        QC_SCHEME_F16_ACTIVATION_SCALES),
    {.plan = NULL}};
// clang-format on
