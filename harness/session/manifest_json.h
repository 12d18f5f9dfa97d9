#ifndef QC_HARNESS_SESSION_MANIFEST_JSON_H
#define QC_HARNESS_SESSION_MANIFEST_JSON_H

#include "util/error.h"

/* Refuses a --driver that the Vulkan loader would pass over in silence. */
bool qc_manifest_check(const char *path, qc_error *error);

#endif
