/* Builds a case's pipelines, with no data and no reference. */
#ifndef QC_HARNESS_WORKER_COMPILE_H
#define QC_HARNESS_WORKER_COMPILE_H

#include "cases/spec.h"
#include "harness/protocol/task.h"
#include "harness/worker/loaded_backend.h"

/* For QC_ACTION_COMPILE. `local`: the process goes on even after the backend has failed. */
qc_reply qc_compile_case(const qc_subject *subject, const qc_spec *spec, const qc_task *task,
                         bool local);

#endif
