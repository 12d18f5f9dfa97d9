#include "gpu/vulkan/check.h"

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

static bool ran_out_of_memory;

bool qc_vk_succeeded(VkResult result, const char *function, qc_error *error) {
    if (result == VK_SUCCESS) {
        return true;
    }
    ran_out_of_memory = result == VK_ERROR_OUT_OF_HOST_MEMORY ||
                        result == VK_ERROR_OUT_OF_DEVICE_MEMORY ||
                        result == VK_ERROR_MEMORY_MAP_FAILED;
    return qc_error_set(error, "%s returned %s (%d)%s", function, result_name(result), (int)result,
                        result == VK_ERROR_DEVICE_LOST
                            ? ". The cause may be a fault in the driver, or a watchdog that resets "
                              "the GPU when a dispatch runs long: see the kernel's log"
                            : "");
}

qc_outcome qc_vk_failure(void) {
    const qc_outcome outcome = ran_out_of_memory ? QC_OUT_OF_MEMORY : QC_ERROR;
    ran_out_of_memory = false;
    return outcome;
}
