/* The Vulkan loader's drivers. Knowing them lets each have workers of its own. */
#ifndef QC_HARNESS_OS_LOADER_H
#define QC_HARNESS_OS_LOADER_H

#include "util/dictionary.h"

/* Adds the paths of the manifests that the loader would read, from its variables and its search
 * folders on Linux. */
void qc_loader_find_manifests(qc_dictionary *paths);

/* Makes this process, and the workers that it starts from now on, load only that driver. NULL
 * gives back what the user's environment said. */
void qc_loader_choose_driver(const char *manifest);

#endif
