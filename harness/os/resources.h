/* How much of the machine this process may use, and does. */
#ifndef QC_HARNESS_OS_RESOURCES_H
#define QC_HARNESS_OS_RESOURCES_H

#include <stdint.h>

/* The cores that it may run on, or fewer under a container's CPU quota. At least 1. */
uint32_t qc_usable_cores(void);

/* What can be had without swapping, within the container's limit. */
uint64_t qc_available_bytes(void);

typedef struct qc_footprint {
    uint64_t mapped, resident;
} qc_footprint;

qc_footprint qc_own_footprint(void);

/* In a worker. Keeps a little freed memory for the next case and gives the rest back, and offers
 * this process first when the system has to kill one for memory. */
void qc_resources_tune_worker(void);

/* Gives back what the allocator can. */
void qc_resources_trim(void);

#endif
