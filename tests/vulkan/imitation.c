#include "tests/vulkan/imitation.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_ALLOCATIONS 64

#define HOOKS(HOOK)                                                                                \
    HOOK(vkGetPhysicalDeviceProperties)                                                            \
    HOOK(vkGetPhysicalDeviceProperties2)                                                           \
    HOOK(vkEnumerateDeviceExtensionProperties)                                                     \
    HOOK(vkCreateDevice)                                                                           \
    HOOK(vkGetPhysicalDeviceFeatures2)                                                             \
    HOOK(vkGetPhysicalDeviceMemoryProperties2)                                                     \
    HOOK(vkAllocateMemory)                                                                         \
    HOOK(vkFreeMemory)                                                                             \
    HOOK(vkQueueSubmit)

#define DECLARE(name) static PFN_##name next_##name;
HOOKS(DECLARE)

static struct {
    VkDeviceMemory memory;
    VkDeviceSize bytes;
} allocations[MAX_ALLOCATIONS];

static unsigned long long number(const char *name) {
    const char *value = getenv(name);
    return value ? strtoull(value, NULL, 10) : 0;
}

static void *find_in_chain(void *chain, VkStructureType type) {
    VkBaseOutStructure *entry = chain;
    while (entry && entry->sType != type) {
        entry = entry->pNext;
    }
    return entry;
}

static void own_vkGetPhysicalDeviceProperties(VkPhysicalDevice device,
                                              VkPhysicalDeviceProperties *properties) {
    next_vkGetPhysicalDeviceProperties(device, properties);
    if (number("IMITATE_MINOR")) {
        properties->apiVersion = VK_MAKE_API_VERSION(0, 1, number("IMITATE_MINOR"), 0);
    }
}

static void own_vkGetPhysicalDeviceProperties2(VkPhysicalDevice device,
                                               VkPhysicalDeviceProperties2 *properties) {
    next_vkGetPhysicalDeviceProperties2(device, properties);
    VkPhysicalDeviceSubgroupSizeControlProperties *control = find_in_chain(
        properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES);
    if (control && number("IMITATE_NO_SIZE_STAGE")) {
        control->requiredSubgroupSizeStages = 0;
    }
}

static VkResult own_vkEnumerateDeviceExtensionProperties(VkPhysicalDevice device, const char *layer,
                                                         uint32_t *count,
                                                         VkExtensionProperties *extensions) {
    if (number("IMITATE_NO_EXTENSIONS")) {
        *count = 0;
        return VK_SUCCESS;
    }
    return next_vkEnumerateDeviceExtensionProperties(device, layer, count, extensions);
}

static VkResult own_vkCreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkDevice *device) {
    return number("IMITATE_NO_EXTENSIONS") && info->enabledExtensionCount
               ? VK_ERROR_EXTENSION_NOT_PRESENT
               : next_vkCreateDevice(physical, info, allocator, device);
}

static void own_vkGetPhysicalDeviceFeatures2(VkPhysicalDevice device,
                                             VkPhysicalDeviceFeatures2 *features) {
    next_vkGetPhysicalDeviceFeatures2(device, features);
    VkPhysicalDeviceShaderIntegerDotProductFeatures *dot = find_in_chain(
        features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_FEATURES);
    if (dot && number("IMITATE_NO_DOT")) {
        dot->shaderIntegerDotProduct = VK_FALSE;
    }
    VkPhysicalDeviceVulkanMemoryModelFeatures *model =
        find_in_chain(features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES);
    if (model && number("IMITATE_NO_SCOPE")) {
        model->vulkanMemoryModelDeviceScope = VK_FALSE;
    }
}

static void own_vkGetPhysicalDeviceMemoryProperties2(VkPhysicalDevice device,
                                                     VkPhysicalDeviceMemoryProperties2 *all) {
    next_vkGetPhysicalDeviceMemoryProperties2(device, all);
    VkPhysicalDeviceMemoryBudgetPropertiesEXT *budget =
        find_in_chain(all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT);
    for (uint32_t i = 0; number("IMITATE_HEAP") && i < all->memoryProperties.memoryHeapCount; i++) {
        all->memoryProperties.memoryHeaps[i].size = number("IMITATE_HEAP");
        if (budget) {
            budget->heapBudget[i] = number("IMITATE_HEAP") / 2;
        }
    }
}

static void note_allocation(VkDeviceMemory old, VkDeviceMemory memory, VkDeviceSize bytes) {
    for (int i = 0; i < MAX_ALLOCATIONS; i++) {
        if (allocations[i].memory == old) {
            allocations[i].memory = memory;
            allocations[i].bytes = bytes;
            return;
        }
    }
}

static VkResult own_vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                                     const VkAllocationCallbacks *allocator,
                                     VkDeviceMemory *memory) {
    const VkResult result = next_vkAllocateMemory(device, info, allocator, memory);
    if (result == VK_SUCCESS) {
        note_allocation(VK_NULL_HANDLE, *memory, info->allocationSize);
    }
    return result;
}

static void own_vkFreeMemory(VkDevice device, VkDeviceMemory memory,
                             const VkAllocationCallbacks *allocator) {
    note_allocation(memory, VK_NULL_HANDLE, 0);
    next_vkFreeMemory(device, memory, allocator);
}

static VkResult own_vkQueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits,
                                  VkFence fence) {
    const char *path = getenv("IMITATE_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        unsigned long long bytes = 0;
        for (int i = 0; i < MAX_ALLOCATIONS; i++) {
            bytes += allocations[i].bytes;
        }
        (void)fprintf(log, "%llu\n", bytes);
        (void)fclose(log);
    }
    return next_vkQueueSubmit(queue, count, submits, fence);
}

/* Stands in for a function of any parameters, which every ABI that Vulkan runs on allows. */
static VkResult run_out_of_memory(void) {
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

PFN_vkVoidFunction imitate(const char *name, PFN_vkVoidFunction next) {
    const char *failing = getenv("IMITATE_NO_MEMORY_IN");
    if (failing && strcmp(name, failing) == 0) {
        return (PFN_vkVoidFunction)run_out_of_memory;
    }
#define CHOOSE(hooked)                                                                             \
    if (next && strcmp(name, #hooked) == 0) {                                                      \
        next_##hooked = (PFN_##hooked)next;                                                        \
        return (PFN_vkVoidFunction)own_##hooked;                                                   \
    }
    HOOKS(CHOOSE)
    return next;
}
