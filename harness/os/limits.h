/* The limits that `ulimit` sets. A driver that meets one may fail in any way, through no fault of
 * its own. */
#ifndef QC_HARNESS_OS_LIMITS_H
#define QC_HARNESS_OS_LIMITS_H

#include "util/error.h"

#include <stdint.h>

typedef enum qc_process_limit {
    QC_LIMIT_ADDRESS_SPACE,
    QC_LIMIT_DATA,
    QC_LIMIT_FILES,
    QC_LIMIT_STACK,
    QC_LIMIT_PROCESSES,
    QC_LIMIT_FILE_SIZE,
    QC_LIMIT_PROCESSOR_TIME,
    QC_LIMIT_COUNT
} qc_process_limit;

/* A mask with a bit for each limit that this process could meet while it takes `bytes` more. */
uint32_t qc_limits_near(uint64_t bytes);

/* Appends "; qconform runs under `ulimit -n 20`", naming those in the mask, if there are any. */
void qc_limits_describe(uint32_t mask, qc_error *text);

/* How many more files this process can open, counting no further than `enough`. */
uint32_t qc_free_descriptors(uint32_t enough);

/* Whether this much more memory can be mapped. */
bool qc_can_map(uint64_t bytes);

#endif
