/* Splitting a selection among machines. */
#ifndef QC_HARNESS_SELECTION_SHARD_H
#define QC_HARNESS_SELECTION_SHARD_H

#include "harness/runner/request.h"

/* A new array with each request's shard, from 0. It depends on the set of requests alone, not on
 * their order or the platform. A pipeline's requests stay together, unless they alone cost more
 * than a shard's share. */
uint32_t *qc_shards_assign(const qc_request *requests, size_t count, uint32_t shards);

#endif
