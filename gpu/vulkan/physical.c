#include "gpu/vulkan/physical.h"

#include "gpu/vulkan/accelerated.h"
#include "gpu/vulkan/matrices.h"
#include "gpu/vulkan/memory.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

static void print_version(uint32_t version, char *text, size_t capacity) {
    (void)snprintf(text, capacity, "%u.%u.%u", version >> 22, VK_API_VERSION_MINOR(version),
                   VK_API_VERSION_PATCH(version));
}

void qc_driver_version_print(const VkPhysicalDeviceDriverProperties *driver, uint32_t version,
                             char *text, size_t capacity) {
    if (driver->driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY) {
        (void)snprintf(text, capacity, "%u.%u.%u.%u", version >> 22, (version >> 14) & 0xff,
                       (version >> 6) & 0xff, version & 0x3f);
    } else if (driver->driverID == VK_DRIVER_ID_INTEL_PROPRIETARY_WINDOWS) {
        (void)snprintf(text, capacity, "%u.%u", version >> 14, version & 0x3fff);
    } else if (version == 1 && strncmp(driver->driverInfo, "Mesa ", 5) == 0) {
        /* Older lavapipes all call themselves 0.0.1, and name their release only here. */
        const char *release = driver->driverInfo + 5;
        (void)snprintf(text, capacity, "%.*s", (int)strspn(release, "0123456789."), release);
    } else {
        print_version(version, text, capacity);
    }
}

static bool find_compute_queue(qc_physical *physical) {
    uint32_t count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(physical->api.handle, &count, NULL);
    VkQueueFamilyProperties *families = qc_allocate(count, sizeof *families);
    vkGetPhysicalDeviceQueueFamilyProperties(physical->api.handle, &count, families);
    uint32_t family = 0;
    while (family < count && !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT)) {
        family++;
    }
    physical->queue_family = family;
    physical->timestamp_bits = family < count ? families[family].timestampValidBits : 0;
    free(families);
    return family < count;
}

static void query_limits(qc_physical *physical) {
    const VkPhysicalDeviceLimits *limits = &physical->properties.limits;
    VkPhysicalDeviceMaintenance3Properties maintenance = {0};
    qc_properties_query(&physical->api, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES,
                        &maintenance);
    const bool is_cpu = physical->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    physical->traits = (qc_traits){
        .vendor_id = physical->properties.vendorID,
        .is_cpu = is_cpu,
        .unrolls_slowly = is_cpu,
        .vulkan_minor = VK_API_VERSION_MINOR(physical->properties.apiVersion),
        .max_invocations = limits->maxComputeWorkGroupInvocations,
        .max_shared_bytes = limits->maxComputeSharedMemorySize,
        .max_push_bytes = limits->maxPushConstantsSize,
        .max_storage_buffers = limits->maxPerStageDescriptorStorageBuffers,
        .max_storage_range = limits->maxStorageBufferRange,
        .max_image_2d = limits->maxImageDimension2D,
        .max_image_3d = limits->maxImageDimension3D,
        .max_allocation = maintenance.maxMemoryAllocationSize,
    };
    for (int axis = 0; axis < 3; axis++) {
        physical->traits.max_group_count[axis] = limits->maxComputeWorkGroupCount[axis];
        physical->traits.max_local_size[axis] = limits->maxComputeWorkGroupSize[axis];
    }
}

static void query_subgroups(qc_physical *physical) {
    const qc_device_api *api = &physical->api;
    qc_traits *traits = &physical->traits;
    VkPhysicalDeviceSubgroupProperties subgroup = {0};
    qc_properties_query(api, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES, &subgroup);
    VkPhysicalDeviceSubgroupSizeControlProperties control = {
        .minSubgroupSize = subgroup.subgroupSize,
        .maxSubgroupSize = subgroup.subgroupSize,
    };
    if (qc_device_api_has(api, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME, 3)) {
        qc_properties_query(api, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES,
                            &control);
    }
    traits->subgroup_size = subgroup.subgroupSize;
    traits->min_subgroup_size = control.minSubgroupSize;
    traits->max_subgroup_size = control.maxSubgroupSize;
    traits->max_subgroups = control.maxComputeWorkgroupSubgroups;
    traits->can_require_subgroup_size =
        traits->features & QC_FEATURE(SUBGROUP_SIZE_CONTROL) &&
        control.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT;
}

static void query_memory(qc_physical *physical) {
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budget = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
    VkPhysicalDeviceMemoryProperties2 all = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2,
        .pNext = qc_device_api_has(&physical->api, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME, 0) ? &budget
                                                                                           : NULL};
    vkGetPhysicalDeviceMemoryProperties2(physical->api.handle, &all);
    const VkPhysicalDeviceMemoryProperties *memory = &all.memoryProperties;
    physical->memory = *memory;
    for (uint32_t i = 0; i < memory->memoryHeapCount; i++) {
        const VkMemoryHeap *heap = &memory->memoryHeaps[i];
        physical->heaps[i] = (qc_heap){heap->size, heap->flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT};
    }
    uint32_t type = 0;
    if (qc_memory_type_choose(memory, UINT32_MAX, QC_MEMORY_DEVICE, &type)) {
        const uint32_t heap = memory->memoryTypes[type].heapIndex;
        physical->memory_bytes =
            budget.heapBudget[heap] ? budget.heapBudget[heap] : memory->memoryHeaps[heap].size;
    }
    physical->traits.unified_memory =
        qc_memory_type_choose(memory, UINT32_MAX, QC_MEMORY_HOST_VISIBLE, &type) &&
        memory->memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
}

static bool list_extensions(qc_device_api *api, qc_error *error) {
    qc_extensions *extensions = &api->extensions;
    QC_VK(vkEnumerateDeviceExtensionProperties, api->handle, NULL, &extensions->count, NULL);
    extensions->list = qc_allocate(extensions->count, sizeof *extensions->list);
    QC_VK(vkEnumerateDeviceExtensionProperties, api->handle, NULL, &extensions->count,
          extensions->list);
    return true;
}

static bool query_abilities(const qc_instance *instance, qc_physical *physical, qc_error *error) {
    qc_device_api *api = &physical->api;
    if (!list_extensions(api, error)) {
        return false;
    }
    if (qc_device_api_has(api, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME, 2)) {
        qc_properties_query(api, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES,
                            &physical->driver);
    }
    query_limits(physical);
    qc_features_query(instance, api, &physical->traits);
    query_subgroups(physical);
    query_memory(physical);
    if (physical->traits.features & QC_FEATURE(INTEGER_DOT_PRODUCT)) {
        qc_list_accelerated(api, &physical->accelerated);
    }
    if (!qc_matrices_query(instance, api, &physical->traits, error)) {
        return false;
    }
    qc_traits_list_features(&physical->traits, &physical->feature_names);
    return true;
}

bool qc_physical_query(const qc_instance *instance, uint32_t index, qc_physical *physical,
                       qc_error *error) {
    *physical = (qc_physical){.api.handle = instance->devices[index]};
    vkGetPhysicalDeviceProperties(physical->api.handle, &physical->properties);
    const uint32_t minor = VK_API_VERSION_MINOR(physical->properties.apiVersion);
    physical->api.minor = minor < instance->minor ? minor : instance->minor;
    physical->usable = minor >= 1 && find_compute_queue(physical);
    const bool known = !physical->usable || query_abilities(instance, physical, error);
    print_version(physical->properties.apiVersion, physical->api_version,
                  sizeof physical->api_version);
    qc_driver_version_print(&physical->driver, physical->properties.driverVersion,
                            physical->driver_version, sizeof physical->driver_version);
    return known;
}

void qc_physical_free(qc_physical *physical) {
    free(physical->api.extensions.list);
    qc_strings_free(&physical->feature_names);
    qc_strings_free(&physical->accelerated);
}

qc_device_info qc_physical_info(const qc_physical *physical) {
    static const char *const types[] = {"other", "integrated", "discrete", "virtual", "cpu"};
    static const char *const none[] = {NULL};
    const VkPhysicalDeviceType type = physical->properties.deviceType;
    return (qc_device_info){
        .struct_size = sizeof(qc_device_info),
        .name = physical->properties.deviceName,
        .driver_name = physical->driver.driverName[0] ? physical->driver.driverName : NULL,
        .driver_version = physical->driver_version,
        .driver_info = physical->driver.driverInfo[0] ? physical->driver.driverInfo : NULL,
        .api_version = physical->api_version,
        .type = types[type <= VK_PHYSICAL_DEVICE_TYPE_CPU ? type : 0],
        .vendor_id = physical->properties.vendorID,
        .device_id = physical->properties.deviceID,
        .features = physical->feature_names.items ? physical->feature_names.items : none,
        .memory_bytes = physical->memory_bytes,
        .accelerated = physical->accelerated.items,
        .subgroup_size = physical->traits.subgroup_size,
        .min_subgroup_size = physical->traits.min_subgroup_size,
        .max_subgroup_size = physical->traits.max_subgroup_size,
        .heaps = physical->heaps,
        .heap_count = physical->memory.memoryHeapCount,
    };
}
