/* The harness works on full-sized copies of a plug-in's kernels, and the plug-in is promised its
 * own pointers in each stage. This stands between the two. */
#ifndef QC_HARNESS_WORKER_ADAPTER_H
#define QC_HARNESS_WORKER_ADAPTER_H

#include "qconform/backend.h"

typedef struct qc_kernel_copy {
    qc_kernel kernel; /* first, so that a pointer to it leads here */
    const qc_kernel *original;
} qc_kernel_copy;

/* Makes `backend`, whose catalogue holds qc_kernel_copy, call its own functions with the
 * originals. It serves one backend at a time. */
void qc_adapter_wrap(qc_backend *backend);

#endif
