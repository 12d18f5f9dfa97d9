#include "gpu/vulkan/pipelines.h"

#include "gpu/vulkan/names.h"
#include "gpu/vulkan/translate.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

/* Has no padding, so that keys compare as bytes. */
typedef struct key {
    uint64_t code_hash;
    uint32_t constants[QC_MAX_CONSTANTS];
    uint8_t constant_bytes[QC_MAX_CONSTANTS];
    uint32_t constant_count;
    uint8_t binding_kinds[QC_MAX_BINDINGS], extends_array[QC_MAX_BINDINGS];
    uint32_t binding_count;
    uint32_t subgroup_size;
    uint32_t full_subgroups;
} key;

typedef struct qc_cached_pipeline {
    struct qc_cached_pipeline *older;
    key key;
    VkShaderModule module;
    qc_pipeline pipeline;
} entry;

uint64_t qc_hash_words(uint64_t hash, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        hash = (hash + words[i] + 1) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 29;
    }
    return hash;
}

static key key_of(const qc_job_pipeline *wanted, const qc_dispatch *dispatch) {
    key made = {
        .code_hash = qc_hash_words(0, wanted->code, wanted->code_words),
        .constant_count = wanted->constant_count,
        .binding_count = dispatch->binding_count,
        .subgroup_size = wanted->subgroup_size,
        .full_subgroups = wanted->full_subgroups,
    };
    memcpy(made.constants, wanted->constants, wanted->constant_count * sizeof(uint32_t));
    for (uint32_t id = 0; id < wanted->constant_count; id++) {
        made.constant_bytes[id] = qc_pipeline_constant_bytes(wanted, id);
    }
    for (uint32_t i = 0; i < dispatch->binding_count; i++) {
        made.binding_kinds[i] = dispatch->bindings[i].kind;
        made.extends_array[i] = dispatch->bindings[i].extends_array;
    }
    return made;
}

static bool create_layouts(VkDevice device, const qc_dispatch *dispatch, entry *fresh,
                           qc_error *error) {
    VkDescriptorSetLayoutBinding bindings[QC_MAX_BINDINGS];
    const VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = qc_vk_set_layout(dispatch, bindings),
        .pBindings = bindings,
    };
    QC_VK(vkCreateDescriptorSetLayout, device, &set, NULL, &fresh->pipeline.set_layout);
    const VkPushConstantRange push = {VK_SHADER_STAGE_COMPUTE_BIT, 0, QC_MAX_PUSH_WORDS * 4};
    const VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &fresh->pipeline.set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &push,
    };
    QC_VK(vkCreatePipelineLayout, device, &layout, NULL, &fresh->pipeline.layout);
    return true;
}

static bool compile(const qc_pipeline_cache *cache, const qc_job_pipeline *wanted, entry *fresh,
                    qc_error *error) {
    VkDevice device = cache->device;
    const VkShaderModuleCreateInfo module = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = wanted->code_words * 4,
        .pCode = wanted->code,
    };
    QC_VK(vkCreateShaderModule, device, &module, NULL, &fresh->module);
    QC_NAME_OBJECT(device, SHADER_MODULE, fresh->module, "%s", wanted->module);
    QC_NAME_OBJECT(device, PIPELINE_LAYOUT, fresh->pipeline.layout, "%s", wanted->module);
    QC_NAME_OBJECT(device, DESCRIPTOR_SET_LAYOUT, fresh->pipeline.set_layout, "%s", wanted->module);
    VkSpecializationMapEntry entries[QC_MAX_CONSTANTS];
    uint32_t entry_count = 0;
    for (uint32_t id = 0; id < wanted->constant_count; id++) {
        const uint32_t bytes = qc_pipeline_constant_bytes(wanted, id);
        entries[entry_count] = (VkSpecializationMapEntry){id, 4 * id, bytes};
        entry_count += bytes != 0;
    }
    const VkSpecializationInfo constants = {
        .mapEntryCount = entry_count,
        .pMapEntries = entries,
        .dataSize = wanted->constant_count * sizeof(uint32_t),
        .pData = wanted->constants,
    };
    const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = wanted->subgroup_size,
    };
    const VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .pNext = wanted->subgroup_size ? &subgroup : NULL,
        .flags =
            wanted->full_subgroups ? VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT : 0,
        .stage = VK_SHADER_STAGE_COMPUTE_BIT,
        .module = fresh->module,
        .pName = "main",
        .pSpecializationInfo = &constants,
    };
    const VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = cache->flags,
        .stage = stage,
        .layout = fresh->pipeline.layout,
    };
    QC_VK(vkCreateComputePipelines, device, VK_NULL_HANDLE, 1, &info, NULL,
          &fresh->pipeline.handle);
    QC_NAME_OBJECT(device, PIPELINE, fresh->pipeline.handle, "%s", wanted->module);
    return true;
}

static void destroy(VkDevice device, entry *old) {
    vkDestroyPipeline(device, old->pipeline.handle, NULL);
    vkDestroyShaderModule(device, old->module, NULL);
    vkDestroyPipelineLayout(device, old->pipeline.layout, NULL);
    vkDestroyDescriptorSetLayout(device, old->pipeline.set_layout, NULL);
    free(old);
}

bool qc_pipeline_cache_get(qc_pipeline_cache *cache, const qc_job_pipeline *wanted,
                           const qc_dispatch *dispatch, qc_pipeline *pipeline, qc_error *error) {
    const key sought = key_of(wanted, dispatch);
    /* A worker's cases come sorted by pipeline, so the search ends within a few steps. */
    entry **link = &cache->newest;
    while (*link && memcmp(&(*link)->key, &sought, sizeof sought) != 0) {
        link = &(*link)->older;
    }
    entry *found = *link;
    if (found) {
        *link = found->older;
    } else {
        found = qc_allocate(1, sizeof *found);
        found->key = sought;
        if (!create_layouts(cache->device, dispatch, found, error) ||
            !compile(cache, wanted, found, error)) {
            qc_error_set(error, "module %s: %s", wanted->module, error->text);
            destroy(cache->device, found);
            return false;
        }
        cache->count++;
    }
    found->older = cache->newest;
    cache->newest = found;
    *pipeline = found->pipeline;
    return true;
}

void qc_pipeline_cache_trim(qc_pipeline_cache *cache, uint32_t kept) {
    if (cache->count <= kept) {
        return;
    }
    entry **link = &cache->newest;
    for (uint32_t i = 0; i < kept; i++) {
        link = &(*link)->older;
    }
    while (*link) {
        entry *old = *link;
        *link = old->older;
        destroy(cache->device, old);
    }
    cache->count = kept;
}
