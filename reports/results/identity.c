#include "reports/results/identity.h"

#include "util/memory.h"

#include <stdlib.h>

void qc_identity_add_heap(qc_identity *identity, uint64_t bytes, bool device_local) {
    if (identity->heap_count < QC_MAX_HEAPS) {
        identity->heaps[identity->heap_count++] = (qc_heap_size){bytes, device_local};
    }
}

qc_identity qc_identity_copy(const qc_identity *identity) {
    qc_identity copy = {.name = qc_duplicate(identity->name),
                        .driver_name = qc_duplicate(identity->driver_name),
                        .driver_version = qc_duplicate(identity->driver_version),
                        .driver_info = qc_duplicate(identity->driver_info),
                        .api_version = qc_duplicate(identity->api_version),
                        .type = qc_duplicate(identity->type),
                        .vendor_id = identity->vendor_id,
                        .device_id = identity->device_id,
                        .subgroup_size = identity->subgroup_size,
                        .min_subgroup_size = identity->min_subgroup_size,
                        .max_subgroup_size = identity->max_subgroup_size,
                        .code_hash = qc_duplicate(identity->code_hash),
                        .driver_hash = qc_duplicate(identity->driver_hash)};
    qc_strings_add_all(&copy.features, identity->features.items);
    qc_strings_add_all(&copy.replaced_modules, identity->replaced_modules.items);
    qc_strings_add_all(&copy.accelerated, identity->accelerated.items);
    for (size_t i = 0; i < identity->heap_count; i++) {
        qc_identity_add_heap(&copy, identity->heaps[i].bytes, identity->heaps[i].device_local);
    }
    return copy;
}

void qc_identity_free(qc_identity *identity) {
    free(identity->name);
    free(identity->driver_name);
    free(identity->driver_version);
    free(identity->driver_info);
    free(identity->api_version);
    free(identity->type);
    free(identity->code_hash);
    free(identity->driver_hash);
    qc_strings_free(&identity->features);
    qc_strings_free(&identity->accelerated);
    qc_strings_free(&identity->replaced_modules);
    *identity = (qc_identity){0};
}
