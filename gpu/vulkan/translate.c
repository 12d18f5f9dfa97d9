#include "gpu/vulkan/translate.h"

static qc_vk_scope scope_of(uint32_t accesses, VkPipelineStageFlags no_stage) {
    static const struct {
        qc_access access;
        qc_vk_scope scope;
    } rows[] = {
        {QC_ACCESS_TRANSFER_READ, {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT}},
        {QC_ACCESS_TRANSFER_WRITE, {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT}},
        {QC_ACCESS_SHADER_READ,
         {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
          VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT}},
        {QC_ACCESS_SHADER_WRITE,
         {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT}},
        {QC_ACCESS_HOST_READ, {VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT}},
        {QC_ACCESS_SHADER_EXECUTION, {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0}},
    };
    qc_vk_scope scope = {.stages = accesses ? 0 : no_stage};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (accesses & rows[i].access) {
            scope.stages |= rows[i].scope.stages;
            scope.accesses |= rows[i].scope.accesses;
        }
    }
    return scope;
}

qc_vk_scope qc_vk_scope_before(uint32_t accesses) {
    return scope_of(accesses, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT);
}

qc_vk_scope qc_vk_scope_after(uint32_t accesses) {
    return scope_of(accesses, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT);
}

bool qc_vk_keeps_bindings(const qc_job *job, uint32_t command) {
    if (command == 0 || job->commands[command].kind != QC_COMMAND_DISPATCH ||
        job->commands[command - 1].kind != QC_COMMAND_DISPATCH ||
        job->commands[command - 1].timed != job->commands[command].timed) {
        return false;
    }
    const qc_dispatch *own = &job->commands[command].dispatch;
    const qc_dispatch *before = &job->commands[command - 1].dispatch;
    bool same = own->pipeline == before->pipeline && own->binding_count == before->binding_count;
    for (uint32_t i = 0; same && i < own->binding_count; i++) {
        const qc_binding *a = &own->bindings[i];
        const qc_binding *b = &before->bindings[i];
        same = a->kind == b->kind && a->resource == b->resource && a->offset == b->offset &&
               a->bytes == b->bytes && a->extends_array == b->extends_array;
    }
    return same;
}

qc_vk_slot qc_vk_slot_of(const qc_dispatch *dispatch, uint32_t index) {
    qc_vk_slot slot = {0};
    for (uint32_t i = 1; i <= index; i++) {
        slot = dispatch->bindings[i].extends_array ? (qc_vk_slot){slot.binding, slot.element + 1}
                                                   : (qc_vk_slot){slot.binding + 1, 0};
    }
    return slot;
}

uint32_t qc_vk_set_layout(const qc_dispatch *dispatch,
                          VkDescriptorSetLayoutBinding bindings[QC_MAX_BINDINGS]) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < dispatch->binding_count; i++) {
        const qc_vk_slot slot = qc_vk_slot_of(dispatch, i);
        bindings[slot.binding] = (VkDescriptorSetLayoutBinding){
            .binding = slot.binding,
            .descriptorType = qc_vk_descriptor_type(dispatch->bindings[i].kind),
            .descriptorCount = slot.element + 1,
            .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT,
        };
        count = slot.binding + 1;
    }
    return count;
}

VkDescriptorType qc_vk_descriptor_type(qc_binding_kind kind) {
    static const VkDescriptorType types[] = {
        [QC_BINDING_STORAGE_BUFFER] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
        [QC_BINDING_UNIFORM_BUFFER] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
        [QC_BINDING_STORAGE_IMAGE] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
        [QC_BINDING_SAMPLED_IMAGE] = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
    };
    return types[kind];
}

VkFormat qc_vk_format(qc_texel_format format) {
    static const VkFormat formats[] = {
        [QC_FORMAT_RGBA32I] = VK_FORMAT_R32G32B32A32_SINT,
        [QC_FORMAT_RGBA16F] = VK_FORMAT_R16G16B16A16_SFLOAT,
        [QC_FORMAT_RGBA32F] = VK_FORMAT_R32G32B32A32_SFLOAT,
    };
    return formats[format];
}
