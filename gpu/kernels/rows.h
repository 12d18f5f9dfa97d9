/* The kernel table. Each planner's file holds its own rows, and kernels.c joins them. */
#ifndef QC_GPU_KERNELS_ROWS_H
#define QC_GPU_KERNELS_ROWS_H

#include "gpu/kernels/builder.h"

typedef struct qc_kernel_row qc_kernel_row;

/* Appends one stage to the builder's job. */
typedef qc_outcome qc_planner(qc_builder *builder, const qc_stage *stage, const qc_kernel_row *row);

struct qc_kernel_row {
    qc_kernel kernel; /* struct_size and user are set when the catalogue is made */
    qc_planner *plan;
    qc_features features; /* added to the job's */
    const void *details;  /* the planner's own */
};

/* For a kernel that picks among others: plans the stage with that row, and records the choice. */
static inline qc_outcome qc_plan_chosen(qc_builder *builder, const qc_stage *stage,
                                        const qc_kernel_row *row) {
    builder->job->chosen_kernel = row->kernel.name;
    builder->job->features |= row->features;
    return row->plan(builder, stage, row);
}

/* The row of qc_patch_rows that is fastest for a conv, or NULL where none takes it or pays. */
const qc_kernel_row *qc_patch_row_for(const qc_stage *stage, const qc_traits *traits);

/* The patch kernel for a linear, or NULL where it does not take it. Even its smallest tile, which
 * splits the depth, is faster than the other kernels' few large ones. */
const qc_kernel_row *qc_patch_row_for_linear(const qc_stage *stage, const qc_traits *traits);

/* Every list of rows, in the catalogue's order. Each ends with a row that has no name. */
#define QC_ROW_LISTS(LIST)                                                                         \
    LIST(qc_repack_rows)                                                                           \
    LIST(qc_prepack_rows)                                                                          \
    LIST(qc_quantize_rows)                                                                         \
    LIST(qc_im2col_rows)                                                                           \
    LIST(qc_conv_rows)                                                                             \
    LIST(qc_implicit_rows)                                                                         \
    LIST(qc_patch_rows)                                                                            \
    LIST(qc_patch_source_rows)                                                                     \
    LIST(qc_patch_float_rows)                                                                      \
    LIST(qc_sliding_rows)                                                                          \
    LIST(qc_auto_rows)                                                                             \
    LIST(qc_integer_bias_rows)                                                                     \
    LIST(qc_deconv_rows)                                                                           \
    LIST(qc_add_rows)                                                                              \
    LIST(qc_vector_rows)                                                                           \
    LIST(qc_tiled_rows)                                                                            \
    LIST(qc_tensor_rows)                                                                           \
    LIST(qc_linear_auto_rows)                                                                      \
    LIST(qc_dynquant_rows)                                                                         \
    LIST(qc_pack4_rows)                                                                            \
    LIST(qc_probe_rows)                                                                            \
    LIST(qc_program_rows)

#define QC_DECLARE_ROWS(name) extern const qc_kernel_row name[];
QC_ROW_LISTS(QC_DECLARE_ROWS)

#endif
