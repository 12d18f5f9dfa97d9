/* An open device, with all that is kept from one job to the next. One at a time in a process. */
#ifndef QC_GPU_VULKAN_DEVICE_H
#define QC_GPU_VULKAN_DEVICE_H

#include "gpu/vulkan/memory.h"
#include "gpu/vulkan/physical.h"
#include "gpu/vulkan/pipelines.h"

typedef struct qc_device {
    /* Set before it is opened: enable VK_KHR_pipeline_executable_properties, if it has that. */
    bool wants_statistics;
    bool has_statistics;
    bool clears_memory; /* a job finds zeros, and not what the last one left */
    qc_instance instance;
    qc_physical physical;
    VkDevice handle;
    VkQueue queue;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    VkFence fence;
    VkSampler sampler;
    VkDescriptorPool descriptor_pool; /* grown by the jobs that need more */
    uint32_t descriptor_sets;
    qc_arena arena;
    qc_pipeline_cache pipelines;
} qc_device;

qc_outcome qc_device_list(qc_device_found *found, void *user, qc_error *error);

/* Enables every qc_feature that the device has, and nothing else: robust buffer access would hide
 * the stray writes that guard bands are there to show. Fills a zeroed device, which must not move
 * and is closed whatever the outcome. */
qc_outcome qc_device_open(qc_device *device, uint32_t index, bool validate, qc_error *error);
void qc_device_close(qc_device *device);

/* Starts `commands` afresh; and submits them, and waits. */
bool qc_device_begin(qc_device *device, qc_error *error);
bool qc_device_submit(qc_device *device, qc_error *error);

#endif
