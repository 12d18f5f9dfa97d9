/* A transposed conv's accumulators. Callers use accumulate.h, which comes here for such a stage. */
#ifndef QC_REF_SCATTER_H
#define QC_REF_SCATTER_H

#include "ref/band.h"

/* By sgemm and col2im. A band is whole rows of the output. */
bool qc_scatter_bands(const qc_stage *stage, void *const *values, qc_band_sink *sink, void *user);

size_t qc_scatter_bytes(const qc_stage *stage);

#endif
