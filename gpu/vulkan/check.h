/* Vulkan's entry points, and the one way in which their failures are reported. */
#ifndef QC_GPU_VULKAN_CHECK_H
#define QC_GPU_VULKAN_CHECK_H

#include "qconform/backend.h"
#include "util/error.h"

#include <volk.h>

/* Returns false from the caller, with the call and its result in the caller's `error`. */
#define QC_VK(function, ...)                                                                       \
    do {                                                                                           \
        if (!qc_vk_succeeded(function(__VA_ARGS__), #function, error)) {                           \
            return false;                                                                          \
        }                                                                                          \
    } while (0)

bool qc_vk_succeeded(VkResult result, const char *function, qc_error *error);

/* What the last failure of a function in this folder was: QC_OUT_OF_MEMORY or QC_ERROR. Asking
 * forgets it. */
qc_outcome qc_vk_failure(void);

#endif
