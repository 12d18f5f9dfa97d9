/* What a driver tells of a pipeline that it built: VK_KHR_pipeline_executable_properties. */
#ifndef QC_GPU_VULKAN_STATISTICS_H
#define QC_GPU_VULKAN_STATISTICS_H

#include "gpu/vulkan/features.h"

/* If the device has the extension, makes `info` enable it through `features`. The array of
 * extensions must have room for one more. */
bool qc_statistics_enable(const qc_device_api *api, const char **extensions,
                          VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR *features,
                          VkDeviceCreateInfo *info);

/* Start from zeros. */
typedef struct qc_pipeline_facts {
    qc_statistic *statistics;
    uint32_t statistic_count;
    qc_strings names;   /* which the statistics point into */
    char *machine_code; /* NULL where the driver gives none */
} qc_pipeline_facts;

/* The flags that a pipeline must have been created with. */
VkPipelineCreateFlags qc_pipeline_facts_flags(bool machine_code);

bool qc_pipeline_facts_read(VkDevice device, VkPipeline pipeline, bool machine_code,
                            qc_pipeline_facts *facts, qc_error *error);
void qc_pipeline_facts_free(qc_pipeline_facts *facts);

#endif
