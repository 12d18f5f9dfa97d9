/* Packing on the device, for the planners of other ops. None of it is timed. */
#ifndef QC_GPU_KERNELS_REPACK_H
#define QC_GPU_KERNELS_REPACK_H

#include "gpu/kernels/builder.h"

/* A scratch buffer that holds an NCHW constant in a packed layout. */
qc_binding qc_pack_constant(qc_builder *builder, const qc_tensor *constant, qc_layout layout);

#endif
