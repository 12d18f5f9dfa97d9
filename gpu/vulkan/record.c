#include "gpu/vulkan/record.h"

#include "gpu/vulkan/translate.h"

#include <string.h>

void qc_record_barrier(const qc_device *device, qc_barrier barrier) {
    const qc_vk_scope before = qc_vk_scope_before(barrier.before);
    const qc_vk_scope after = qc_vk_scope_after(barrier.after);
    const VkMemoryBarrier memory = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = before.accesses,
        .dstAccessMask = after.accesses,
    };
    const uint32_t count = before.accesses || after.accesses ? 1 : 0;
    vkCmdPipelineBarrier(device->commands, before.stages, after.stages, 0, count, &memory, 0, NULL,
                         0, NULL);
}

static void open_image(VkCommandBuffer commands, VkImage image) {
    const qc_vk_scope any = qc_vk_scope_after(QC_ACCESS_DEVICE);
    const VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .dstAccessMask = any.accesses,
        .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1},
    };
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, any.stages, 0, 0, NULL, 0,
                         NULL, 1, &barrier);
}

static VkBufferImageCopy whole_image(const qc_job_image *image, size_t buffer_offset) {
    return (VkBufferImageCopy){
        .bufferOffset = buffer_offset,
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
        .imageExtent = {image->extent[0], image->extent[1], image->extent[2]},
    };
}

static void record_dispatch(const qc_resources *resources, uint32_t index) {
    VkCommandBuffer commands = resources->device->commands;
    const qc_dispatch *dispatch = &resources->job->commands[index].dispatch;
    const qc_bound_dispatch *bound = &resources->dispatches[index];
    VkPipelineLayout layout = bound->pipeline.layout;
    if (!qc_vk_keeps_bindings(resources->job, index)) {
        vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, bound->pipeline.handle);
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &bound->set,
                                0, NULL);
    }
    if (dispatch->push_count) {
        uint32_t push[QC_MAX_PUSH_WORDS];
        memcpy(push, dispatch->push, sizeof push);
        for (uint32_t i = 0; i < dispatch->address_count; i++) {
            const qc_address *wanted = &dispatch->addresses[i];
            const uint64_t address = resources->buffers[wanted->buffer].address + wanted->offset;
            memcpy(&push[wanted->push_word], &address, sizeof address);
        }
        vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                           dispatch->push_count * 4, push);
    }
    vkCmdDispatch(commands, dispatch->groups[0], dispatch->groups[1], dispatch->groups[2]);
}

void qc_record_command(const qc_resources *resources, uint32_t index) {
    const qc_job *job = resources->job;
    const qc_command *command = &job->commands[index];
    const qc_copy *copy = &command->copy;
    VkCommandBuffer commands = resources->device->commands;
    switch (command->kind) {
    case QC_COMMAND_OPEN_IMAGE:
        open_image(commands, resources->images[command->image].handle);
        break;
    case QC_COMMAND_COPY_BUFFER: {
        const VkBufferCopy region = {copy->from_offset, copy->to_offset, copy->bytes};
        vkCmdCopyBuffer(commands, resources->buffers[copy->from].handle,
                        resources->buffers[copy->to].handle, 1, &region);
        break;
    }
    case QC_COMMAND_COPY_TO_IMAGE: {
        const VkBufferImageCopy region = whole_image(&job->images[copy->to], copy->from_offset);
        vkCmdCopyBufferToImage(commands, resources->buffers[copy->from].handle,
                               resources->images[copy->to].handle, VK_IMAGE_LAYOUT_GENERAL, 1,
                               &region);
        break;
    }
    case QC_COMMAND_COPY_FROM_IMAGE: {
        const VkBufferImageCopy region = whole_image(&job->images[copy->from], copy->to_offset);
        vkCmdCopyImageToBuffer(commands, resources->images[copy->from].handle,
                               VK_IMAGE_LAYOUT_GENERAL, resources->buffers[copy->to].handle, 1,
                               &region);
        break;
    }
    case QC_COMMAND_DISPATCH:
        record_dispatch(resources, index);
        break;
    case QC_COMMAND_BARRIER:
        qc_record_barrier(resources->device, command->barrier);
        break;
    case QC_COMMAND_SUBMIT:
        break;
    }
}
