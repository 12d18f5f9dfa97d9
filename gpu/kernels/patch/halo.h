/* How the patch kernels number pixels, where one staged run serves a row of three taps. */
#ifndef QC_GPU_KERNELS_PATCH_HALO_H
#define QC_GPU_KERNELS_PATCH_HALO_H

#include "qconform/backend.h"

/* Each row of the output gets spare pixels at its end, for the inputs that its last taps read. This
 * is the length with those, or 0 where the window does not allow a halo or too many are spare. */
uint32_t qc_halo_row_length(const qc_stage *stage, uint32_t most_dilation);

#endif
