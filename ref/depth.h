/* The order of one output's products, along the depth K, in im2col's and prepack's rows. */
#ifndef QC_REF_DEPTH_H
#define QC_REF_DEPTH_H

#include "ref/layout.h"

/* The length of one group's row, with the lanes that round it up. */
size_t qc_depth_length(qc_depth_order order, size_t channels, size_t taps);

size_t qc_depth_index(qc_depth_order order, size_t channels, size_t taps, size_t channel,
                      size_t tap);

#endif
