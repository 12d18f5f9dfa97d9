/* The drivers that the Vulkan loader would load. Knowing them lets each have its own workers. */
#ifndef QC_HARNESS_SESSION_MANIFESTS_H
#define QC_HARNESS_SESSION_MANIFESTS_H

#include "util/dictionary.h"

/* Adds their manifests' paths, from the loader's variables and its search folders on Linux. */
void qc_manifests_find(qc_dictionary *paths);

#endif
