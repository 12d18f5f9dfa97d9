#include "gpu/vulkan/matrices.h"

#include "gpu/vulkan/check.h"
#include "util/memory.h"

#include <stdlib.h>

#ifdef VK_KHR_cooperative_matrix

/* Zeros for a type that no shader of ours has, such as bfloat16. */
static qc_matrix_component component_of(VkComponentTypeKHR type) {
    static const qc_matrix_component components[] = {
        [VK_COMPONENT_TYPE_FLOAT16_KHR] = {'f', 16}, [VK_COMPONENT_TYPE_FLOAT32_KHR] = {'f', 32},
        [VK_COMPONENT_TYPE_FLOAT64_KHR] = {'f', 64}, [VK_COMPONENT_TYPE_SINT8_KHR] = {'s', 8},
        [VK_COMPONENT_TYPE_SINT16_KHR] = {'s', 16},  [VK_COMPONENT_TYPE_SINT32_KHR] = {'s', 32},
        [VK_COMPONENT_TYPE_SINT64_KHR] = {'s', 64},  [VK_COMPONENT_TYPE_UINT8_KHR] = {'u', 8},
        [VK_COMPONENT_TYPE_UINT16_KHR] = {'u', 16},  [VK_COMPONENT_TYPE_UINT32_KHR] = {'u', 32},
        [VK_COMPONENT_TYPE_UINT64_KHR] = {'u', 64}};
    return (size_t)type < QC_COUNT(components) ? components[type] : (qc_matrix_component){0};
}

static void note_matrix(qc_traits *traits, const VkCooperativeMatrixPropertiesKHR *entry) {
    const qc_matrix_configuration matrix = {.size = {entry->MSize, entry->NSize, entry->KSize},
                                            .a = component_of(entry->AType),
                                            .b = component_of(entry->BType),
                                            .c = component_of(entry->CType),
                                            .result = component_of(entry->ResultType),
                                            .saturating = entry->saturatingAccumulation};
    if (entry->scope == VK_SCOPE_SUBGROUP_KHR && matrix.a.bits && matrix.b.bits && matrix.c.bits &&
        matrix.result.bits && traits->matrix_count < QC_MAX_MATRICES) {
        traits->matrices[traits->matrix_count++] = matrix;
    }
}

static bool query_subgroup_matrices(const qc_instance *instance, const qc_device_api *api,
                                    qc_traits *traits, qc_error *error) {
    /* Older releases of volk do not know this function. */
    const char *name = "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR";
    PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR list =
        (PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR)vkGetInstanceProcAddr(
            instance->handle, name);
    uint32_t count = 0;
    if (!list || !(traits->features & QC_FEATURE(COOPERATIVE_MATRIX))) {
        return true;
    }
    if (!qc_vk_succeeded(list(api->handle, &count, NULL), name, error)) {
        return false;
    }
    VkCooperativeMatrixPropertiesKHR *entries = qc_allocate(count, sizeof *entries);
    for (uint32_t i = 0; i < count; i++) {
        entries[i].sType = VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR;
    }
    const bool listed = qc_vk_succeeded(list(api->handle, &count, entries), name, error);
    for (uint32_t i = 0; listed && i < count; i++) {
        note_matrix(traits, &entries[i]);
    }
    free(entries);
    return listed;
}

#endif

#ifdef VK_NV_cooperative_matrix2

static bool suits_workgroup(const VkCooperativeMatrixFlexibleDimensionsPropertiesNV *entry) {
    const qc_matrix_configuration matrix = {.a = component_of(entry->AType),
                                            .b = component_of(entry->BType),
                                            .c = component_of(entry->CType),
                                            .result = component_of(entry->ResultType),
                                            .saturating = entry->saturatingAccumulation};
    return entry->scope == VK_SCOPE_WORKGROUP_KHR && qc_matrix_is_int8(&matrix) &&
           entry->workgroupInvocations == QC_MATRIX_WORKGROUP_SIZE && entry->MGranularity &&
           entry->NGranularity && entry->KGranularity;
}

static bool query_workgroup_matrices(const qc_instance *instance, const qc_device_api *api,
                                     qc_traits *traits, qc_error *error) {
    const char *name = "vkGetPhysicalDeviceCooperativeMatrixFlexibleDimensionsPropertiesNV";
    PFN_vkGetPhysicalDeviceCooperativeMatrixFlexibleDimensionsPropertiesNV list =
        (PFN_vkGetPhysicalDeviceCooperativeMatrixFlexibleDimensionsPropertiesNV)
            vkGetInstanceProcAddr(instance->handle, name);
    uint32_t count = 0;
    if (!list || !(traits->features & QC_FEATURE(WORKGROUP_MATRICES))) {
        return true;
    }
    if (!qc_vk_succeeded(list(api->handle, &count, NULL), name, error)) {
        return false;
    }
    VkPhysicalDeviceCooperativeMatrix2PropertiesNV limits = {0};
    qc_properties_query(api, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_2_PROPERTIES_NV,
                        &limits);
    VkCooperativeMatrixFlexibleDimensionsPropertiesNV *entries =
        qc_allocate(count, sizeof *entries);
    for (uint32_t i = 0; i < count; i++) {
        entries[i].sType = VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_FLEXIBLE_DIMENSIONS_PROPERTIES_NV;
    }
    const bool listed = qc_vk_succeeded(list(api->handle, &count, entries), name, error);
    for (uint32_t i = 0; listed && i < count; i++) {
        if (suits_workgroup(&entries[i])) {
            traits->workgroup_matrices = (qc_workgroup_matrices){
                {entries[i].MGranularity, entries[i].NGranularity, entries[i].KGranularity},
                limits.cooperativeMatrixFlexibleDimensionsMaxDimension,
                limits.cooperativeMatrixWorkgroupScopeReservedSharedMemory};
        }
    }
    free(entries);
    return listed;
}

#endif

bool qc_matrices_query(const qc_instance *instance, const qc_device_api *api, qc_traits *traits,
                       qc_error *error) {
#if defined(VK_NV_cooperative_matrix2)
    return query_subgroup_matrices(instance, api, traits, error) &&
           query_workgroup_matrices(instance, api, traits, error);
#elif defined(VK_KHR_cooperative_matrix)
    return query_subgroup_matrices(instance, api, traits, error);
#else
    (void)instance, (void)api, (void)traits, (void)error;
    return true;
#endif
}
