#include "gpu/kernels/im2col.h"

#include "gpu/kernels/metadata.h"
#include "gpu/kernels/rows.h"

qc_dispatch qc_im2col_dispatch(qc_builder *builder, const qc_stage *stage, qc_binding columns) {
    qc_dispatch dispatch = {
        .pipeline = qc_layout_pipeline(builder, "im2col", QC_LAYOUT_4W4C, stage->input->layout, 0),
        .binding_count = 3};
    dispatch.bindings[0] = qc_metadata_upload(builder, stage);
    dispatch.bindings[1] = columns;
    dispatch.bindings[2] = qc_builder_tensor(builder, stage->input);
    return dispatch;
}

void qc_im2col_pass(qc_builder *builder, const qc_stage *stage, qc_dispatch dispatch,
                    qc_row_range rows) {
    struct {
        uint32_t group_inputs, group_depth, window_innermost;
        qc_row_range rows;
    } push = {stage->input->c / stage->groups, stage->output->c / stage->groups,
              stage->depth_order == QC_DEPTH_WINDOW_INNERMOST, rows};
    qc_dispatch_push(&dispatch, &push, sizeof push);
    size_t row_blocks = qc_tensor_strides(stage->output).h / 4;
    qc_thread_pass(builder, dispatch, row_blocks * (rows.end - rows.first));
}

static qc_outcome plan(qc_builder *builder, const qc_stage *stage, const qc_kernel_row *row) {
    (void)row;
    qc_dispatch dispatch =
        qc_im2col_dispatch(builder, stage, qc_builder_tensor(builder, stage->output));
    qc_im2col_pass(builder, stage, dispatch,
                   (qc_row_range){0, stage->output->n * stage->output->h});
    return QC_OK;
}

const qc_kernel_row qc_im2col_rows[] = {
    {.kernel = {.name = "gather",
                .op = QC_OP_IM2COL,
                .input_layouts = QC_PACKED_LAYOUTS,
                .output_layouts = QC_BIT(QC_LAYOUT_4W4C),
                .flags = QC_KERNEL_ALL_DEPTH_ORDERS},
     .plan = plan},
    {.plan = NULL},
};
