/* What a worker does: the only code that loads a backend or a driver. */
#ifndef QC_HARNESS_WORKER_SERVICE_H
#define QC_HARNESS_WORKER_SERVICE_H

#include "harness/protocol/service.h"

/* For --no-fork. */
extern const qc_service qc_local_service;

/* All that a worker process does. False if `supervisor` did not start it. */
bool qc_worker_main(const char *supervisor);

#endif
