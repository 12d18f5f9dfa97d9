/* pack, unpack and repack: one word of the output a thread. */
#include "gpu/kernels/repack.h"

#include "gpu/kernels/metadata.h"
#include "gpu/kernels/rows.h"

qc_binding qc_pack_constant(qc_builder *builder, const qc_tensor *constant, qc_layout layout) {
    qc_tensor packed = *constant;
    packed.layout = layout;
    size_t words = qc_tensor_words(&packed);
    qc_dispatch dispatch = {.pipeline =
                                qc_layout_pipeline(builder, "pack", layout, QC_LAYOUT_NCHW, 0),
                            .binding_count = 3};
    dispatch.bindings[0] =
        qc_metadata_upload(builder, &(qc_stage){.input = constant, .output = &packed});
    dispatch.bindings[1] = qc_builder_scratch(builder, "packed constant", words * 4);
    dispatch.bindings[2] = qc_builder_tensor(builder, constant);
    builder->untimed = true;
    qc_thread_pass(builder, dispatch, words);
    builder->untimed = false;
    return dispatch.bindings[1];
}

static qc_outcome plan(qc_builder *builder, const qc_stage *stage, const qc_kernel_row *row) {
    uint32_t pipeline =
        qc_layout_pipeline(builder, row->details, stage->output->layout, stage->input->layout, 0);
    qc_thread_pass(builder, qc_stage_dispatch(builder, stage, pipeline),
                   qc_tensor_words(stage->output));
    return QC_OK;
}

const qc_kernel_row qc_repack_rows[] = {{.kernel = {.name = "word",
                                                    .op = QC_OP_PACK,
                                                    .input_layouts = QC_BIT(QC_LAYOUT_NCHW),
                                                    .output_layouts = QC_PACKED_LAYOUTS,
                                                    .flags = QC_KERNEL_ZERO_PADDING},
                                         .plan = plan,
                                         .details = "pack"},
                                        {.kernel = {.name = "word",
                                                    .op = QC_OP_UNPACK,
                                                    .input_layouts = QC_PACKED_LAYOUTS,
                                                    .output_layouts = QC_BIT(QC_LAYOUT_NCHW)},
                                         .plan = plan,
                                         .details = "unpack"},
                                        {.kernel = {.name = "word",
                                                    .op = QC_OP_REPACK,
                                                    .input_layouts = QC_PACKED_LAYOUTS,
                                                    .output_layouts = QC_PACKED_LAYOUTS},
                                         .plan = plan,
                                         .details = "repack"},
                                        {.plan = NULL}};
