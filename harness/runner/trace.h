/* A Chrome trace file: a process for each device, and a thread for each worker. */
#ifndef QC_HARNESS_RUNNER_TRACE_H
#define QC_HARNESS_RUNNER_TRACE_H

#include "harness/protocol/reply.h"

typedef struct qc_trace qc_trace;

/* Refuses to replace a file that is no trace of ours. The new one takes its place on closing. */
qc_trace *qc_trace_open(const char *path, qc_error *error);

/* What is added from now on belongs to this device. Its name is needed only once. */
void qc_trace_set_device(qc_trace *trace, size_t device, const char *name);

/* One case, or with no name a worker's start, and within it the reply's spans. */
void qc_trace_add(qc_trace *trace, size_t worker, const char *name, double start,
                  const qc_reply *reply);

/* Without `keep`, an earlier trace stays. False if any of it could not be written. */
bool qc_trace_close(qc_trace *trace, bool keep, qc_error *error);

#endif
