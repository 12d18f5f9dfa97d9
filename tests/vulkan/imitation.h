/* The part of the fault layer that makes a sound driver look like another device.
 *
 *     IMITATE_MINOR          its Vulkan version is 1.N
 *     IMITATE_NO_EXTENSIONS  it lists no device extension, and refuses any
 *     IMITATE_NO_DOT         it lacks shaderIntegerDotProduct
 *     IMITATE_NO_SCOPE       it lacks vulkanMemoryModelDeviceScope
 *     IMITATE_NO_SIZE_STAGE  no stage may require a subgroup size
 *     IMITATE_HEAP           the bytes of each heap; where it has a budget, that is half of them
 *     IMITATE_NO_MEMORY_IN   a function that always returns VK_ERROR_OUT_OF_HOST_MEMORY
 *     IMITATE_LOG            a file that gains the bytes of device memory in use at each submit
 */
#ifndef QC_TESTS_VULKAN_IMITATION_H
#define QC_TESTS_VULKAN_IMITATION_H

#include <vulkan/vulkan_core.h>

/* What to call in place of `next`, the function of that name further down the chain. */
PFN_vkVoidFunction imitate(const char *name, PFN_vkVoidFunction next);

#endif
