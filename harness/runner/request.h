/* A case, as far as the runner knows it. */
#ifndef QC_HARNESS_RUNNER_REQUEST_H
#define QC_HARNESS_RUNNER_REQUEST_H

#include <stddef.h>
#include <stdint.h>

#define QC_NO_REQUEST SIZE_MAX

typedef struct qc_request {
    const char *name;
    const char *program, *data; /* as in qc_task */
    uint64_t pipeline;          /* requests with one key are cheaper in one worker */
    uint64_t shard_key;         /* used in place of `pipeline` to assign shards */
    float seconds;              /* a guess at its own cost */
    float pipeline_seconds;     /* and at what a worker pays once for the key */
    float host_bytes;           /* the most that it adds to a worker */
    float device_bytes;
} qc_request;

/* A new array of the requests' indices, by pipeline and then by name. */
size_t *qc_requests_by_pipeline(const qc_request *requests, size_t count);

/* The position in such an order past the last request with the pipeline of the one at `begin`. */
size_t qc_requests_pipeline_end(const qc_request *requests, const size_t *order, size_t count,
                                size_t begin);

#endif
