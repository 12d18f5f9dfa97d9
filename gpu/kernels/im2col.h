#ifndef QC_GPU_KERNELS_IM2COL_H
#define QC_GPU_KERNELS_IM2COL_H

#include "gpu/kernels/builder.h"

/* Rows are counted through all images of a batch. */
typedef struct qc_row_range {
    uint32_t first, end;
} qc_row_range;

/* The dispatch of an im2col stage, whose output is written to `columns` from the start. */
qc_dispatch qc_im2col_dispatch(qc_builder *builder, const qc_stage *stage, qc_binding columns);

/* Runs that dispatch for some rows of the stage's output. */
void qc_im2col_pass(qc_builder *builder, const qc_stage *stage, qc_dispatch dispatch,
                    qc_row_range rows);

#endif
