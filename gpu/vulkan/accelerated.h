/* The forms of the integer dot product that a device claims to accelerate. */
#ifndef QC_GPU_VULKAN_ACCELERATED_H
#define QC_GPU_VULKAN_ACCELERATED_H

#include "gpu/vulkan/features.h"

/* For a device with shaderIntegerDotProduct. Adds the names of its properties that are true,
 * without their last word: "integerDotProduct4x8BitPackedSigned". */
void qc_list_accelerated(const qc_device_api *api, qc_strings *forms);

#endif
