#include "gpu/vulkan/physical.h"

#include "gpu/vulkan/features.h"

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
    vkGetPhysicalDeviceQueueFamilyProperties(physical->handle, &count, NULL);
    VkQueueFamilyProperties *families = qc_vk_array(count, sizeof *families);
    vkGetPhysicalDeviceQueueFamilyProperties(physical->handle, &count, families);
    uint32_t family = 0;
    while (family < count && !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT)) {
        family++;
    }
    physical->queue_family = family;
    physical->timestamp_bits = family < count ? families[family].timestampValidBits : 0;
    free(families);
    return family < count;
}

/* Fills one structure that extends VkPhysicalDeviceProperties2. */
static void query_properties(const qc_physical *physical, VkStructureType type, void *structure) {
    memcpy(structure, &type, sizeof type);
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
        .pNext = structure,
    };
    vkGetPhysicalDeviceProperties2(physical->handle, &properties);
}

static void keep_feature_if(qc_traits *traits, qc_feature feature, bool condition) {
    if (!condition) {
        traits->features &= ~QC_BIT(feature);
    }
}

static void query_limits(qc_physical *physical) {
    const VkPhysicalDeviceLimits *limits = &physical->properties.limits;
    VkPhysicalDeviceMaintenance3Properties maintenance = {0};
    query_properties(physical, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES,
                     &maintenance);
    physical->traits = (qc_traits){
        .vendor_id = physical->properties.vendorID,
        .is_cpu = physical->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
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

static void query_subgroups(qc_physical *physical, const qc_extensions *extensions) {
    qc_traits *traits = &physical->traits;
    VkPhysicalDeviceSubgroupProperties subgroup = {0};
    query_properties(physical, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES, &subgroup);
    VkPhysicalDeviceSubgroupSizeControlProperties control = {
        .minSubgroupSize = subgroup.subgroupSize,
        .maxSubgroupSize = subgroup.subgroupSize,
    };
    if (qc_extensions_have(extensions, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME)) {
        query_properties(
            physical, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES, &control);
    }
    traits->subgroup_size = subgroup.subgroupSize;
    traits->min_subgroup_size = control.minSubgroupSize;
    traits->max_subgroup_size = control.maxSubgroupSize;
    keep_feature_if(traits, QC_FEATURE_SUBGROUP_ARITHMETIC,
                    subgroup.supportedOperations & VK_SUBGROUP_FEATURE_ARITHMETIC_BIT);
    keep_feature_if(traits, QC_FEATURE_SUBGROUP_SHUFFLE,
                    subgroup.supportedOperations & VK_SUBGROUP_FEATURE_SHUFFLE_BIT);
    keep_feature_if(traits, QC_FEATURE_SUBGROUP_SIZE_CONTROL,
                    control.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT);
}

static void query_float_controls(qc_physical *physical, const qc_extensions *extensions) {
    VkPhysicalDeviceFloatControlsProperties controls = {0};
    if (qc_extensions_have(extensions, VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME)) {
        query_properties(physical, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES,
                         &controls);
    }
    keep_feature_if(&physical->traits, QC_FEATURE_ROUNDING_TOWARD_ZERO,
                    controls.shaderRoundingModeRTZFloat32);
    keep_feature_if(&physical->traits, QC_FEATURE_FLUSH_DENORMALS,
                    controls.shaderDenormFlushToZeroFloat32);
}

#ifdef VK_KHR_cooperative_matrix

static void note_matrix(qc_matrix_sizes *sizes, const VkCooperativeMatrixPropertiesKHR *entry,
                        VkComponentTypeKHR operands, VkComponentTypeKHR sums) {
    if (entry->AType == operands && entry->BType == operands && entry->CType == sums &&
        entry->ResultType == sums && entry->scope == VK_SCOPE_SUBGROUP_KHR &&
        !entry->saturatingAccumulation && sizes->count < QC_MAX_MATRIX_SIZES) {
        sizes->sizes[sizes->count++] = (qc_matrix_size){entry->MSize, entry->NSize, entry->KSize};
    }
}

static void query_matrices(const qc_instance *instance, qc_physical *physical) {
    /* Older releases of volk do not know this function. */
    PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR list =
        (PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR)vkGetInstanceProcAddr(
            instance->handle, "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR");
    uint32_t count = 0;
    if (!list || list(physical->handle, &count, NULL) != VK_SUCCESS) {
        return;
    }
    VkCooperativeMatrixPropertiesKHR *entries = qc_vk_array(count, sizeof *entries);
    for (uint32_t i = 0; i < count; i++) {
        entries[i].sType = VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR;
    }
    list(physical->handle, &count, entries);
    for (uint32_t i = 0; i < count; i++) {
        note_matrix(&physical->traits.int8_matrices, &entries[i], VK_COMPONENT_TYPE_SINT8_KHR,
                    VK_COMPONENT_TYPE_SINT32_KHR);
        note_matrix(&physical->traits.fp16_matrices, &entries[i], VK_COMPONENT_TYPE_FLOAT16_KHR,
                    VK_COMPONENT_TYPE_FLOAT32_KHR);
    }
    free(entries);
}

#endif

static void query_features(const qc_instance *instance, qc_physical *physical,
                           const qc_extensions *extensions) {
    qc_traits *traits = &physical->traits;
    /* A validation layer from before cooperative matrices objects to their very structures. */
    bool layer_knows_matrices =
        !instance->layer_version || instance->layer_version >= VK_MAKE_API_VERSION(0, 1, 3, 255);
    traits->features = QC_BIT(QC_FEATURE_COUNT) - 1;
    keep_feature_if(traits, QC_FEATURE_COOPERATIVE_MATRIX,
                    layer_knows_matrices &&
                        qc_feature_find(QC_FEATURE_COOPERATIVE_MATRIX).extension);
    traits->features = qc_features_query(physical->handle, extensions, traits->features);
    query_subgroups(physical, extensions);
    query_float_controls(physical, extensions);
#ifdef VK_KHR_cooperative_matrix
    if (traits->features & QC_BIT(QC_FEATURE_COOPERATIVE_MATRIX)) {
        query_matrices(instance, physical);
    }
#endif
    const char **name = physical->feature_names;
    for (int feature = 0; feature < QC_FEATURE_COUNT; feature++) {
        if (traits->features & QC_BIT(feature)) {
            *name++ = qc_feature_name(feature);
        }
    }
}

static bool list_extensions(VkPhysicalDevice device, qc_extensions *extensions,
                            qc_message *message) {
    QC_VK(vkEnumerateDeviceExtensionProperties, device, NULL, &extensions->count, NULL);
    extensions->list = qc_vk_array(extensions->count, sizeof *extensions->list);
    QC_VK(vkEnumerateDeviceExtensionProperties, device, NULL, &extensions->count, extensions->list);
    return true;
}

bool qc_physical_query(const qc_instance *instance, uint32_t index, qc_physical *physical,
                       qc_message *message) {
    *physical = (qc_physical){.handle = instance->devices[index]};
    vkGetPhysicalDeviceProperties(physical->handle, &physical->properties);
    physical->usable =
        physical->properties.apiVersion >= VK_API_VERSION_1_1 && find_compute_queue(physical);
    qc_extensions extensions = {0};
    bool listed = list_extensions(physical->handle, &extensions, message);
    if (listed && physical->usable) {
        if (qc_extensions_have(&extensions, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME)) {
            query_properties(physical, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES,
                             &physical->driver);
        }
        physical->portability_subset = qc_extensions_have(&extensions, "VK_KHR_portability_subset");
        query_limits(physical);
        query_features(instance, physical, &extensions);
    }
    free(extensions.list);
    print_version(physical->properties.apiVersion, physical->api_version,
                  sizeof physical->api_version);
    qc_driver_version_print(&physical->driver, physical->properties.driverVersion,
                            physical->driver_version, sizeof physical->driver_version);
    return listed;
}

qc_device_info qc_physical_info(const qc_physical *physical) {
    static const char *const types[] = {"other", "integrated", "discrete", "virtual", "cpu"};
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
        .features = physical->feature_names,
    };
}
