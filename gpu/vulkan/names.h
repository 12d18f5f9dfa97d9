/* Names for objects and labels for commands, which captures and validation messages show. These do
 * nothing where the instance lacks VK_EXT_debug_utils. */
#ifndef QC_GPU_VULKAN_NAMES_H
#define QC_GPU_VULKAN_NAMES_H

#include "gpu/vulkan/check.h"

/* The type is what follows VK_OBJECT_TYPE_, and a format comes after the handle. */
#define QC_NAME_OBJECT(device, type, handle, ...)                                                  \
    qc_name_object(device, VK_OBJECT_TYPE_##type, (uint64_t)(handle), __VA_ARGS__)

void qc_name_object(VkDevice device, VkObjectType type, uint64_t handle, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

void qc_label_begin(VkCommandBuffer commands, const char *text);
void qc_label_end(VkCommandBuffer commands);

#endif
