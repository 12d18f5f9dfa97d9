#include "reports/results/identity.h"

#include "util/memory.h"

#include <stdlib.h>

qc_identity qc_identity_copy(const qc_identity *identity) {
    qc_identity copy = {.name = qc_duplicate(identity->name),
                        .driver_name = qc_duplicate(identity->driver_name),
                        .driver_version = qc_duplicate(identity->driver_version),
                        .driver_info = qc_duplicate(identity->driver_info),
                        .api_version = qc_duplicate(identity->api_version),
                        .type = qc_duplicate(identity->type),
                        .vendor_id = identity->vendor_id,
                        .device_id = identity->device_id,
                        .code_hash = qc_duplicate(identity->code_hash),
                        .driver_hash = qc_duplicate(identity->driver_hash)};
    qc_strings_add_all(&copy.features, identity->features.items);
    qc_strings_add_all(&copy.replaced_modules, identity->replaced_modules.items);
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
    qc_strings_free(&identity->replaced_modules);
    *identity = (qc_identity){0};
}
