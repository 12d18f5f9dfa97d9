/* Writes a job's commands into the device's command buffer. */
#ifndef QC_GPU_VULKAN_RECORD_H
#define QC_GPU_VULKAN_RECORD_H

#include "gpu/vulkan/resources.h"

/* A submit records nothing: it is the caller's to make. */
void qc_record_command(const qc_resources *resources, uint32_t index);

void qc_record_barrier(const qc_device *device, qc_barrier barrier);

#endif
