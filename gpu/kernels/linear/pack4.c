/* pack4: eight weights a thread. */
#include "gpu/kernels/linear/problem.h"
#include "gpu/kernels/metadata.h"

static qc_outcome plan(qc_builder *builder, const qc_stage *stage, const qc_kernel_row *row) {
    if (!qc_rows_fit(stage, builder->error)) {
        return QC_SKIP_LIMIT;
    }
    qc_row_problem problem = qc_row_problem_of(stage);
    /* The bytes are no numbers, so they are neither flipped nor clamped. */
    problem.push.source_flip = problem.rest.target_flip = 0;
    problem.rest.target_least = INT8_MIN;
    problem.rest.target_most = INT8_MAX;
    const qc_job_pipeline pipeline = {
        .module = row->details, .constants = {QC_LOCAL_SIZE, 1, 1}, .constant_count = 3};
    qc_thread_pass(builder, qc_row_dispatch(builder, stage, &problem, pipeline),
                   (uint64_t)problem.push.rows * qc_divide_up(problem.push.depth, 8));
    return QC_OK;
}

// clang-format off
#define ROW(variant, needs, layouts)                                                               \
    {.kernel = {.name = (variant), .op = QC_OP_PACK4, .since = 2,                                  \
                .input_layouts = (layouts), .output_layouts = (layouts),                           \
                .required_schemes = QC_NIBBLE_SCHEMES, .schemes = QC_SCHEME_HIGH_NIBBLE_FIRST},    \
     .plan = plan, .features = (needs), .details = "pack4_" variant}

const qc_kernel_row qc_pack4_rows[] = {
    ROW("word", 0, QC_ROW_LAYOUTS),
    ROW("narrow", QC_NARROW_STORAGE, QC_BIT(QC_LAYOUT_NCHW)),
    {.plan = NULL}};
// clang-format on
