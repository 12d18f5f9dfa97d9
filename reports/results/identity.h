/* A device and its driver, as a backend describes them: the `device` of results.json. */
#ifndef QC_REPORTS_RESULTS_IDENTITY_H
#define QC_REPORTS_RESULTS_IDENTITY_H

#include "util/strings.h"

#include <stdint.h>

typedef struct qc_heap_size {
    uint64_t bytes;
    bool device_local;
} qc_heap_size;

#define QC_MAX_HEAPS 16

/* It owns all that it points to, and a string is NULL where the backend gave none. A driver that
 * died on loading has only a name. */
typedef struct qc_identity {
    char *name;
    char *driver_name, *driver_version, *driver_info;
    char *api_version;
    char *type;
    uint32_t vendor_id, device_id;
    qc_strings features;
    qc_strings accelerated; /* the forms of the dot product of which the driver says so */
    uint32_t subgroup_size, min_subgroup_size, max_subgroup_size; /* 0 where unknown */
    qc_heap_size heaps[QC_MAX_HEAPS];
    size_t heap_count;
    /* Known once the device is open: */
    char *code_hash; /* of the backend's kernels */
    qc_strings replaced_modules;
    /* Of the driver's libraries, since a local rebuild keeps its version strings. */
    char *driver_hash;
} qc_identity;

/* If there is room. */
void qc_identity_add_heap(qc_identity *identity, uint64_t bytes, bool device_local);

qc_identity qc_identity_copy(const qc_identity *identity);

/* Leaves zeros. */
void qc_identity_free(qc_identity *identity);

#endif
