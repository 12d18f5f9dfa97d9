/* What `auto` needs to know of the tiled kernels. */
#ifndef QC_GPU_KERNELS_LINEAR_TILED_H
#define QC_GPU_KERNELS_LINEAR_TILED_H

#include "gpu/kernels/linear/problem.h"

/* A kernel declares half of its largest tile, so that cases of twice that size fill it. */
#define QC_LINEAR_TILE(edge) .tile_width = (edge), .tile_channels = (edge), .tile_depth = 64

#define QC_CODE_SCHEMES (QC_SCHEME_UINT8 | QC_SCHEME_SYMMETRIC | QC_SCHEME_ROW_SCALES)

/* All that the shader takes with integer sums, and with float sums. */
#define QC_TILED_SCHEMES                                                                           \
    (QC_CODE_SCHEMES | QC_FLOAT_OUTPUT_SCHEMES | QC_SCHEME_BATCHED_WEIGHTS |                       \
     QC_SCHEME_UINT8_WEIGHTS | QC_WEIGHT_ZERO_POINT_SCHEMES | QC_SCHEME_INT32_BIAS |               \
     QC_SCHEME_CLAMP)
#define QC_GROUPED_SCHEMES (QC_CODE_SCHEMES | QC_SCHEME_BLOCK_SCALES | QC_ANY_WEIGHT_SCHEMES)

/* Whether the device has the features of any linear kernel's row, and matrices that suit it. */
bool qc_linear_runs_on(const qc_kernel_row *row, const qc_traits *traits);

#endif
