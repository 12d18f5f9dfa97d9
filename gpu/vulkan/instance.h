/* A Vulkan instance, its physical devices, and what the validation layer has to say. */
#ifndef QC_GPU_VULKAN_INSTANCE_H
#define QC_GPU_VULKAN_INSTANCE_H

#include "gpu/vulkan/check.h"

typedef struct qc_instance {
    VkInstance handle; /* null where the loader found no driver */
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice *devices;
    uint32_t device_count;
    uint32_t minor;         /* it asks for Vulkan 1.N */
    uint32_t layer_version; /* the Vulkan version that the validation layer knows; 0 without it */
    uint32_t message_count; /* validation messages since this was last set to 0 */
    qc_error first_message;
} qc_instance;

/* Fills a zeroed instance, which must not move and is closed whatever the outcome. QC_REFUSED
 * where the loader or the validation layer is not installed. Having no driver is no error. */
qc_outcome qc_instance_open(qc_instance *instance, bool validate, qc_error *error);
void qc_instance_close(qc_instance *instance);

/* QC_INVALID, with its first message, if the validation layer has objected since the last call. */
qc_outcome qc_instance_objection(qc_instance *instance, qc_error *error);

typedef struct qc_extensions {
    VkExtensionProperties *list; /* the holder frees it */
    uint32_t count;
} qc_extensions;

bool qc_extensions_have(const qc_extensions *extensions, const char *name);

#endif
