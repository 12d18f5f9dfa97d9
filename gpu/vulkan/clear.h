/* Removes what earlier jobs left in the memory that a job has taken. */
#ifndef QC_GPU_VULKAN_CLEAR_H
#define QC_GPU_VULKAN_CLEAR_H

#include "gpu/vulkan/device.h"

/* Before the job's inputs are copied. Memory that no buffer can be bound to stays as it is. */
bool qc_device_clear_memory(qc_device *device, qc_error *error);

#endif
