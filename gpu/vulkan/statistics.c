#include "gpu/vulkan/statistics.h"

#include "util/memory.h"
#include "util/text.h"

#include <stdlib.h>

#define EXTENSION VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME
/* Several times what any driver has. */
#define MAX_STATISTICS 128
#define MAX_LISTINGS 16

bool qc_statistics_enable(const qc_device_api *api, const char **extensions,
                          VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR *features,
                          VkDeviceCreateInfo *info) {
    if (!qc_device_api_has(api, EXTENSION, 0)) {
        return false;
    }
    *features = (VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR){
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
        .pNext = (void *)info->pNext,
        .pipelineExecutableInfo = VK_TRUE, /* which the extension requires */
    };
    info->pNext = features;
    extensions[info->enabledExtensionCount++] = EXTENSION;
    return true;
}

VkPipelineCreateFlags qc_pipeline_facts_flags(bool machine_code) {
    return VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
           (machine_code ? VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR : 0);
}

static double value_of(const VkPipelineExecutableStatisticKHR *statistic) {
    switch (statistic->format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
        return statistic->value.b32;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
        return (double)statistic->value.i64;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR:
        return (double)statistic->value.u64;
    default:
        return statistic->value.f64;
    }
}

static bool read_statistics(VkDevice device, const VkPipelineExecutableInfoKHR *executable,
                            qc_pipeline_facts *facts, qc_error *error) {
    VkPipelineExecutableStatisticKHR given[MAX_STATISTICS];
    uint32_t count = MAX_STATISTICS;
    for (uint32_t i = 0; i < count; i++) {
        given[i] = (VkPipelineExecutableStatisticKHR){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR};
    }
    QC_VK(vkGetPipelineExecutableStatisticsKHR, device, executable, &count, given);
    facts->statistics = qc_allocate(count, sizeof *facts->statistics);
    for (; facts->statistic_count < count; facts->statistic_count++) {
        const uint32_t i = facts->statistic_count;
        qc_strings_add(&facts->names, given[i].name);
        facts->statistics[i] = (qc_statistic){facts->names.items[i], value_of(&given[i])};
    }
    return true;
}

/* Vulkan puts the machine code last, if there is any. Without it, Mesa's drivers end with one of
 * their intermediate forms. */
static bool is_machine_code(const VkPipelineExecutableInternalRepresentationKHR *last) {
    return last->isText && last->dataSize > 0 && !qc_text_contains(last->name, "NIR") &&
           !qc_text_contains(last->name, " IR");
}

static bool read_machine_code(VkDevice device, const VkPipelineExecutableInfoKHR *executable,
                              qc_pipeline_facts *facts, qc_error *error) {
    VkPipelineExecutableInternalRepresentationKHR listings[MAX_LISTINGS];
    uint32_t count = MAX_LISTINGS;
    for (uint32_t i = 0; i < count; i++) {
        listings[i] = (VkPipelineExecutableInternalRepresentationKHR){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR};
    }
    QC_VK(vkGetPipelineExecutableInternalRepresentationsKHR, device, executable, &count, listings);
    if (count > 0 && is_machine_code(&listings[count - 1])) {
        listings[count - 1].pData = facts->machine_code =
            qc_allocate(listings[count - 1].dataSize + 1, 1);
        QC_VK(vkGetPipelineExecutableInternalRepresentationsKHR, device, executable, &count,
              listings);
    }
    return true;
}

bool qc_pipeline_facts_read(VkDevice device, VkPipeline pipeline, bool machine_code,
                            qc_pipeline_facts *facts, qc_error *error) {
    const VkPipelineInfoKHR whole = {.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR,
                                     .pipeline = pipeline};
    uint32_t count = 0;
    QC_VK(vkGetPipelineExecutablePropertiesKHR, device, &whole, &count, NULL);
    /* A compute pipeline has one stage, and so as a rule one executable. */
    const VkPipelineExecutableInfoKHR first = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, .pipeline = pipeline};
    return count == 0 || (read_statistics(device, &first, facts, error) &&
                          (!machine_code || read_machine_code(device, &first, facts, error)));
}

void qc_pipeline_facts_free(qc_pipeline_facts *facts) {
    free(facts->statistics);
    qc_strings_free(&facts->names);
    free(facts->machine_code);
}
