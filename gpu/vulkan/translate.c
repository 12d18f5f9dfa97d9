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
               a->bytes == b->bytes;
    }
    return same;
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
