/* What a case takes to run, and the limits on that. */
#ifndef QC_CASES_COST_H
#define QC_CASES_COST_H

#include "cases/spec.h"

typedef struct qc_cost {
    double multiply_adds;
    double bytes;            /* of its tensors, scratch left out */
    double seconds;          /* a rough guess for one core of a software driver */
    double pipeline_seconds; /* likewise, paid once for each pipeline key */
    /* The most that qconform itself holds at once to run and judge the case, whether it passes or
     * fails. What the backend allocates is not in it. */
    double host_bytes;
    double device_bytes; /* one copy of its tensors, with guard bands and scratch */
} qc_cost;

qc_cost qc_spec_cost(const qc_spec *spec);

/* With the backend's part, taken to be the tensors on the device and a staging copy of them. */
static inline double qc_cost_worker_bytes(qc_cost cost) {
    return cost.host_bytes + 2 * cost.device_bytes;
}

/* Whether the case is within the limits on memory and work. */
bool qc_spec_within_limits(const qc_spec *spec, qc_error *error);

/* Equal for cases that build the same pipelines. */
uint64_t qc_spec_pipeline_key(const qc_spec *spec);

/* Equal for cases that belong in one shard. It must not change for a released case, or a shard
 * could not be compared with the same shard of an earlier run. */
uint64_t qc_spec_shard_key(const qc_spec *spec);

#endif
