/* Stands between the judge and a backend that shares its process, so that nothing which the backend
 * does there changes a verdict. It serves one backend at a time. */
#ifndef QC_HARNESS_WORKER_ISOLATION_H
#define QC_HARNESS_WORKER_ISOLATION_H

#include "harness/protocol/service.h"

/* From now on `activity` shows whether a call into the backend is under way. */
void qc_isolation_begin(qc_activity *activity);

/* Around code of the backend's that is not among its functions: its library's constructors. */
void qc_isolation_enter(void);
void qc_isolation_leave(void);

/* The judge works on full-sized copies of a plug-in's kernels, and the plug-in is promised its own
 * pointers in each stage. */
typedef const qc_kernel *qc_kernel_original(const qc_kernel *copy);

/* A backend whose functions call this one's in its own context (harness/os/context.h), and undo any
 * change to the descriptions of the tensors. It always has `time`, by the host's clock if need be.
 * `original` is NULL where the kernels are no copies. */
const qc_backend *qc_isolate(const qc_backend *backend, qc_kernel_original *original);

#endif
