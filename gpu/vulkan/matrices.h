/* The cooperative matrices that a device lists. */
#ifndef QC_GPU_VULKAN_MATRICES_H
#define QC_GPU_VULKAN_MATRICES_H

#include "gpu/vulkan/features.h"

/* Completes traits that already have their features. */
bool qc_matrices_query(const qc_instance *instance, const qc_device_api *api, qc_traits *traits,
                       qc_error *error);

#endif
