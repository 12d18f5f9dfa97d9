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

/* Each list ends with a row that has no name. */
extern const qc_kernel_row qc_repack_rows[];
extern const qc_kernel_row qc_prepack_rows[];
extern const qc_kernel_row qc_quantize_rows[];
extern const qc_kernel_row qc_im2col_rows[];
extern const qc_kernel_row qc_conv_rows[];
extern const qc_kernel_row qc_implicit_rows[];
extern const qc_kernel_row qc_sliding_rows[];
extern const qc_kernel_row qc_auto_rows[];
extern const qc_kernel_row qc_add_rows[];
extern const qc_kernel_row qc_probe_rows[];

#endif
