/* Vulkan's entry points, and the one way in which their failures are reported. */
#ifndef QC_GPU_VULKAN_CHECK_H
#define QC_GPU_VULKAN_CHECK_H

#include "qconform/backend.h"

#include <volk.h>

/* Returns false from the caller, with the call and its result in the caller's `message`. */
#define QC_VK(function, ...)                                                                       \
    do {                                                                                           \
        if (!qc_vk_succeeded(function(__VA_ARGS__), #function, message)) {                         \
            return false;                                                                          \
        }                                                                                          \
    } while (0)

bool qc_vk_succeeded(VkResult result, const char *function, qc_message *message);

/* A zeroed array, never NULL: aborts without memory, which costs the worker its case. */
void *qc_vk_array(size_t count, size_t size);

#endif
