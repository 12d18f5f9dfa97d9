/* All that can be asked of a physical device without opening it. */
#ifndef QC_GPU_VULKAN_PHYSICAL_H
#define QC_GPU_VULKAN_PHYSICAL_H

#include "gpu/vulkan/features.h"

typedef struct qc_physical {
    qc_device_api api;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceDriverProperties driver; /* zero where the driver does not say */
    char driver_version[32];
    char api_version[32];
    qc_strings feature_names, accelerated;
    VkPhysicalDeviceMemoryProperties memory;
    qc_heap heaps[VK_MAX_MEMORY_HEAPS];
    uint64_t memory_bytes; /* of the heap that holds the tensors: its budget, or else its size */
    qc_traits traits;
    bool usable; /* has Vulkan 1.1 and a compute queue; otherwise only its identity is known */
    uint32_t queue_family;
    uint32_t timestamp_bits;
} qc_physical;

/* Free it even if this fails. */
bool qc_physical_query(const qc_instance *instance, uint32_t index, qc_physical *physical,
                       qc_error *error);
void qc_physical_free(qc_physical *physical);

/* Its strings point into `physical`. */
qc_device_info qc_physical_info(const qc_physical *physical);

/* The version as the driver's maker writes it. */
void qc_driver_version_print(const VkPhysicalDeviceDriverProperties *driver, uint32_t version,
                             char *text, size_t capacity);

#endif
