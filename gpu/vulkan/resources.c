#include "gpu/vulkan/resources.h"

#include "gpu/vulkan/names.h"
#include "gpu/vulkan/translate.h"
#include "util/memory.h"

#include <stdlib.h>

/* A pipeline takes about 3 MB on lavapipe, so a software driver keeps few and builds some again. */
#define KEPT_PIPELINES 256
#define KEPT_SOFTWARE_PIPELINES 32

bool qc_resources_build_pipelines(qc_resources *resources, qc_error *error) {
    const qc_job *job = resources->job;
    qc_pipeline_cache *cache = &resources->device->pipelines;
    const bool software = resources->device->physical.traits.is_cpu;
    qc_pipeline_cache_trim(cache, software ? KEPT_SOFTWARE_PIPELINES : KEPT_PIPELINES);
    resources->dispatches = qc_allocate(job->command_count, sizeof *resources->dispatches);
    for (uint32_t i = 0; i < job->command_count; i++) {
        const qc_dispatch *dispatch = &job->commands[i].dispatch;
        if (job->commands[i].kind == QC_COMMAND_DISPATCH &&
            !qc_pipeline_cache_get(cache, &job->pipelines[dispatch->pipeline], dispatch,
                                   &resources->dispatches[i].pipeline, error)) {
            return false;
        }
    }
    return true;
}

static bool create_buffer(qc_resources *resources, uint32_t index, qc_error *error) {
    qc_device *device = resources->device;
    const qc_job_buffer *wanted = &resources->job->buffers[index];
    qc_buffer *buffer = &resources->buffers[index];
    const bool addressed = resources->job->features & QC_FEATURE(BUFFER_ADDRESS);
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = wanted->bytes,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 (addressed ? VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT : 0),
    };
    QC_VK(vkCreateBuffer, device->handle, &info, NULL, &buffer->handle);
    QC_NAME_OBJECT(device->handle, BUFFER, buffer->handle, "%s (buffer %u, %s)", wanted->label,
                   index, wanted->memory == QC_MEMORY_DEVICE ? "on the device" : "host-visible");
    VkMemoryRequirements requirements;
    vkGetBufferMemoryRequirements(device->handle, buffer->handle, &requirements);
    if (wanted->alias_of >= 0) {
        buffer->placement = resources->buffers[wanted->alias_of].placement;
    } else if (!qc_arena_take(&device->arena, &requirements, wanted->memory,
                              addressed ? QC_USE_ADDRESSED_BUFFER : QC_USE_BUFFER,
                              &buffer->placement, error)) {
        return false;
    }
    QC_VK(vkBindBufferMemory, device->handle, buffer->handle, buffer->placement.memory,
          buffer->placement.offset);
    if (addressed) {
        const VkBufferDeviceAddressInfo own = {
            .sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer->handle};
        buffer->address = device->physical.api.minor >= 2
                              ? vkGetBufferDeviceAddress(device->handle, &own)
                              : vkGetBufferDeviceAddressKHR(device->handle, &own);
    }
    return true;
}

static bool create_image(qc_resources *resources, uint32_t index, qc_error *error) {
    qc_device *device = resources->device;
    const qc_job_image *wanted = &resources->job->images[index];
    qc_image *image = &resources->images[index];
    const VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = wanted->dimensions == 3 ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
        .format = qc_vk_format(wanted->format),
        .extent = {wanted->extent[0], wanted->extent[1], wanted->extent[2]},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .tiling = VK_IMAGE_TILING_OPTIMAL,
        .usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                 VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    QC_VK(vkCreateImage, device->handle, &info, NULL, &image->handle);
    VkMemoryRequirements requirements;
    vkGetImageMemoryRequirements(device->handle, image->handle, &requirements);
    qc_placement placement;
    if (!qc_arena_take(&device->arena, &requirements, QC_MEMORY_DEVICE, QC_USE_IMAGE, &placement,
                       error)) {
        return false;
    }
    QC_VK(vkBindImageMemory, device->handle, image->handle, placement.memory, placement.offset);
    const VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image->handle,
        .viewType = wanted->dimensions == 3 ? VK_IMAGE_VIEW_TYPE_3D : VK_IMAGE_VIEW_TYPE_2D,
        .format = info.format,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
    };
    QC_VK(vkCreateImageView, device->handle, &view, NULL, &image->view);
    QC_NAME_OBJECT(device->handle, IMAGE, image->handle, "%s (image %u)", wanted->label, index);
    QC_NAME_OBJECT(device->handle, IMAGE_VIEW, image->view, "%s (image %u)", wanted->label, index);
    return true;
}

static bool make_room_for_sets(qc_device *device, uint32_t sets, qc_error *error) {
    if (sets <= device->descriptor_sets) {
        QC_VK(vkResetDescriptorPool, device->handle, device->descriptor_pool, 0);
        return true;
    }
    vkDestroyDescriptorPool(device->handle, device->descriptor_pool, NULL);
    device->descriptor_pool = VK_NULL_HANDLE;
    device->descriptor_sets = 0;
    VkDescriptorPoolSize sizes[QC_BINDING_SAMPLED_IMAGE + 1];
    for (int kind = 0; kind <= QC_BINDING_SAMPLED_IMAGE; kind++) {
        sizes[kind] = (VkDescriptorPoolSize){qc_vk_descriptor_type(kind), sets * QC_MAX_BINDINGS};
    }
    const VkDescriptorPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = sets,
        .poolSizeCount = sizeof sizes / sizeof *sizes,
        .pPoolSizes = sizes,
    };
    QC_VK(vkCreateDescriptorPool, device->handle, &info, NULL, &device->descriptor_pool);
    device->descriptor_sets = sets;
    return true;
}

static bool bind_dispatch(qc_resources *resources, uint32_t index, qc_error *error) {
    const qc_device *device = resources->device;
    const qc_dispatch *dispatch = &resources->job->commands[index].dispatch;
    qc_bound_dispatch *bound = &resources->dispatches[index];
    const VkDescriptorSetAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = device->descriptor_pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &bound->pipeline.set_layout,
    };
    /* The set gets no name: on lavapipe 22.3, that name is never freed. */
    QC_VK(vkAllocateDescriptorSets, device->handle, &info, &bound->set);
    VkDescriptorBufferInfo buffers[QC_MAX_BINDINGS];
    VkDescriptorImageInfo images[QC_MAX_BINDINGS];
    VkWriteDescriptorSet writes[QC_MAX_BINDINGS];
    for (uint32_t i = 0; i < dispatch->binding_count; i++) {
        const qc_binding *binding = &dispatch->bindings[i];
        const qc_vk_slot slot = qc_vk_slot_of(dispatch, i);
        writes[i] = (VkWriteDescriptorSet){
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = bound->set,
            .dstBinding = slot.binding,
            .dstArrayElement = slot.element,
            .descriptorCount = 1,
            .descriptorType = qc_vk_descriptor_type(binding->kind),
        };
        if (qc_vk_binds_image(binding->kind)) {
            images[i] =
                (VkDescriptorImageInfo){device->sampler, resources->images[binding->resource].view,
                                        VK_IMAGE_LAYOUT_GENERAL};
            writes[i].pImageInfo = &images[i];
        } else {
            buffers[i] = (VkDescriptorBufferInfo){resources->buffers[binding->resource].handle,
                                                  binding->offset, binding->bytes};
            writes[i].pBufferInfo = &buffers[i];
        }
    }
    vkUpdateDescriptorSets(device->handle, dispatch->binding_count, writes, 0, NULL);
    return true;
}

bool qc_resources_allocate(qc_resources *resources, qc_error *error) {
    const qc_job *job = resources->job;
    resources->buffers = qc_allocate(job->buffer_count, sizeof *resources->buffers);
    resources->images = qc_allocate(job->image_count, sizeof *resources->images);
    bool ok = make_room_for_sets(resources->device, job->command_count, error);
    for (uint32_t i = 0; ok && i < job->buffer_count; i++) {
        ok = create_buffer(resources, i, error);
    }
    for (uint32_t i = 0; ok && i < job->image_count; i++) {
        ok = create_image(resources, i, error);
    }
    for (uint32_t i = 0; ok && i < job->command_count; i++) {
        ok = job->commands[i].kind != QC_COMMAND_DISPATCH || bind_dispatch(resources, i, error);
    }
    return ok;
}

void qc_resources_free(qc_resources *resources) {
    qc_device *device = resources->device;
    for (uint32_t i = 0; resources->buffers && i < resources->job->buffer_count; i++) {
        vkDestroyBuffer(device->handle, resources->buffers[i].handle, NULL);
    }
    for (uint32_t i = 0; resources->images && i < resources->job->image_count; i++) {
        vkDestroyImageView(device->handle, resources->images[i].view, NULL);
        vkDestroyImage(device->handle, resources->images[i].handle, NULL);
    }
    qc_arena_reset(&device->arena);
    free(resources->buffers);
    free(resources->images);
    free(resources->dispatches);
    *resources = (qc_resources){.device = device, .job = resources->job};
}
