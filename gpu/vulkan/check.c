#include "gpu/vulkan/check.h"

#include <stdlib.h>

static const char *result_name(VkResult result) {
#define NAME(value)                                                                                \
    case value:                                                                                    \
        return #value
    switch (result) {
        NAME(VK_NOT_READY);
        NAME(VK_TIMEOUT);
        NAME(VK_INCOMPLETE);
        NAME(VK_ERROR_OUT_OF_HOST_MEMORY);
        NAME(VK_ERROR_OUT_OF_DEVICE_MEMORY);
        NAME(VK_ERROR_INITIALIZATION_FAILED);
        NAME(VK_ERROR_DEVICE_LOST);
        NAME(VK_ERROR_MEMORY_MAP_FAILED);
        NAME(VK_ERROR_LAYER_NOT_PRESENT);
        NAME(VK_ERROR_EXTENSION_NOT_PRESENT);
        NAME(VK_ERROR_FEATURE_NOT_PRESENT);
        NAME(VK_ERROR_INCOMPATIBLE_DRIVER);
        NAME(VK_ERROR_TOO_MANY_OBJECTS);
        NAME(VK_ERROR_FORMAT_NOT_SUPPORTED);
        NAME(VK_ERROR_FRAGMENTED_POOL);
        NAME(VK_ERROR_UNKNOWN);
        NAME(VK_ERROR_OUT_OF_POOL_MEMORY);
        NAME(VK_ERROR_VALIDATION_FAILED_EXT);
        NAME(VK_ERROR_INVALID_SHADER_NV);
    default:
        return "an unexpected result";
    }
#undef NAME
}

bool qc_vk_succeeded(VkResult result, const char *function, qc_message *message) {
    if (result != VK_SUCCESS) {
        qc_message_set(message, "%s returned %s (%d)", function, result_name(result), (int)result);
    }
    return result == VK_SUCCESS;
}

void *qc_vk_array(size_t count, size_t size) {
    void *array = calloc(count ? count : 1, size);
    if (!array) {
        (void)fputs("qconform: out of host memory\n", stderr);
        abort();
    }
    return array;
}
