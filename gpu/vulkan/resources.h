/* The Vulkan objects of one job. A device holds one job's at a time. */
#ifndef QC_GPU_VULKAN_RESOURCES_H
#define QC_GPU_VULKAN_RESOURCES_H

#include "gpu/vulkan/device.h"

typedef struct qc_buffer {
    VkBuffer handle;
    qc_placement placement;
    VkDeviceAddress address; /* in a job with QC_FEATURE_BUFFER_ADDRESS */
} qc_buffer;

typedef struct qc_image {
    VkImage handle;
    VkImageView view;
} qc_image;

typedef struct qc_bound_dispatch {
    qc_pipeline pipeline;
    VkDescriptorSet set;
} qc_bound_dispatch;

/* Start with the device and the job, and the rest zero. */
typedef struct qc_resources {
    qc_device *device;
    const qc_job *job;
    qc_buffer *buffers;
    qc_image *images;
    qc_bound_dispatch *dispatches; /* by the command's index */
} qc_resources;

/* In this order, once each. Free the resources even if one fails. */
bool qc_resources_build_pipelines(qc_resources *resources, qc_error *error);
bool qc_resources_allocate(qc_resources *resources, qc_error *error);

void qc_resources_free(qc_resources *resources);

#endif
