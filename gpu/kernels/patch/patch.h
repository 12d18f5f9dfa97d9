/* The int8 patch kernel, for the planners that bring another source into its form. */
#ifndef QC_GPU_KERNELS_PATCH_PATCH_H
#define QC_GPU_KERNELS_PATCH_PATCH_H

#include "gpu/kernels/rows.h"
#include "gpu/kernels/tiling.h"

/* What each int8 row of this folder has in common. */
#define QC_PATCH_KERNEL .form = "coop", .since = 2, .input_channel_multiple = QC_QUAD_BYTES

#define QC_PATCH_FLAGS (QC_KERNEL_NO_GROUPS | QC_KERNEL_LAYOUTS_SHARE_PIPELINES)

/* That of the last of qc_patch_rows, which small cases get from qc_patch_any_row(). */
#define QC_PATCH_SMALLEST_KEY "patch-64x32"

/* Whether the conv has the form that the kernel needs, and the device has matrices for it. */
bool qc_patch_takes(const qc_stage *stage, const qc_traits *traits);

/* Makes the dispatch for a conv from 4c to 4c, on the tile of one of qc_patch_rows. */
qc_outcome qc_patch_dispatch(qc_builder *builder, const qc_stage *stage, const qc_kernel_row *row,
                             qc_dispatch *dispatch, uint64_t *groups);

/* The row of qc_patch_rows that pays for such a conv, or else the one with the smallest tile. */
const qc_kernel_row *qc_patch_any_row(const qc_stage *stage, const qc_traits *traits);

#endif
