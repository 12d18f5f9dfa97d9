/* Decides when a case may start, so that all workers together stay within the host's memory and the
 * device's. It only does the sums: the pool ends the workers that it names. */
#ifndef QC_HARNESS_RUNNER_BUDGET_H
#define QC_HARNESS_RUNNER_BUDGET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define QC_NO_SLOT SIZE_MAX

typedef struct qc_demand {
    uint64_t host_bytes, device_bytes;
    bool alone;
} qc_demand;

typedef struct qc_slot_memory {
    uint64_t resident_bytes; /* of its worker between cases; 0 where none is alive */
    bool reserved;
    qc_demand demand;
} qc_slot_memory;

typedef struct qc_budget {
    uint64_t host_bytes;
    uint64_t device_bytes; /* 0 is no limit */
    uint64_t worker_bytes; /* what a new worker is taken to hold */
    qc_slot_memory *slots;
    size_t slot_count;
    size_t first_in_line; /* the slot that the others wait for, or QC_NO_SLOT */
} qc_budget;

typedef enum qc_admission {
    QC_ADMISSION_GRANTED, /* the demand is now reserved */
    QC_ADMISSION_WAIT,
    QC_ADMISSION_EVICT /* end the idle worker in `evicted`, zero its resident_bytes, and ask again
                        */
} qc_admission;

/* A demand that cannot fit is granted in the end, with no other worker alive. */
qc_admission qc_budget_ask(qc_budget *budget, size_t slot, qc_demand demand, size_t *evicted);

void qc_budget_release(qc_budget *budget, size_t slot);

/* What a new worker needs for the demand. */
uint64_t qc_budget_least_bytes(const qc_budget *budget, qc_demand demand);

/* How many workers leave room for cases of a usual size. At least 1. */
size_t qc_budget_workers(const qc_budget *budget);

#endif
