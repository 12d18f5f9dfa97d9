#ifndef QC_HARNESS_OS_BLAS_THREADS_H
#define QC_HARNESS_OS_BLAS_THREADS_H

/* Once, first in main. A program that calls it loads OpenBLAS with no threads of its own. */
void qc_blas_threads_prepare(void);

#endif
