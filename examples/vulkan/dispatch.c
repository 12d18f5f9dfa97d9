/* What lasts for one problem: its buffers, and the commands that run it. */
#include "gpu.h"

#define MAPPABLE (VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)
/* Every device takes 65,535 workgroups an axis. */
#define WORKGROUPS_IN_A_ROW 32768

VkResult gpu_buffer_make(const gpu *self, gpu_buffer *buffer, size_t bytes, size_t offset) {
    buffer->bytes = bytes;
    buffer->offset = offset;
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = bytes,
                                     .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    GPU_TRY(vkCreateBuffer(self->device, &info, NULL, &buffer->buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(self->device, buffer->buffer, &needs);
    /* Vulkan promises such a type for every buffer. */
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) ||
           (self->memory.memoryTypes[type].propertyFlags & MAPPABLE) != MAPPABLE) {
        type++;
    }
    const VkMemoryAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                             .allocationSize = needs.size,
                                             .memoryTypeIndex = type};
    GPU_TRY(vkAllocateMemory(self->device, &allocation, NULL, &buffer->memory));
    GPU_TRY(vkBindBufferMemory(self->device, buffer->buffer, buffer->memory, 0));
    return vkMapMemory(self->device, buffer->memory, 0, VK_WHOLE_SIZE, 0, &buffer->mapped);
}

void gpu_buffer_free(const gpu *self, gpu_buffer *buffer) {
    vkDestroyBuffer(self->device, buffer->buffer, NULL);
    vkFreeMemory(self->device, buffer->memory, NULL);
}

static void bind_buffers(const gpu *self, const gpu_buffer buffers[GPU_BINDINGS]) {
    for (uint32_t index = 0; index < GPU_BINDINGS; index++) {
        const VkDescriptorBufferInfo range = {buffers[index].buffer, buffers[index].offset,
                                              VK_WHOLE_SIZE};
        const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                            .dstSet = self->set,
                                            .dstBinding = index,
                                            .descriptorCount = 1,
                                            .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                            .pBufferInfo = &range};
        vkUpdateDescriptorSets(self->device, 1, &write, 0, NULL);
    }
}

VkResult gpu_dispatch(const gpu *self, const gpu_buffer buffers[GPU_BINDINGS],
                      const void *constants, uint32_t workgroups) {
    bind_buffers(self, buffers);
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    GPU_TRY(vkBeginCommandBuffer(self->commands, &begin));
    vkCmdBindPipeline(self->commands, VK_PIPELINE_BIND_POINT_COMPUTE, self->pipeline);
    vkCmdBindDescriptorSets(self->commands, VK_PIPELINE_BIND_POINT_COMPUTE, self->layout, 0, 1,
                            &self->set, 0, NULL);
    vkCmdPushConstants(self->commands, self->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                       self->constant_bytes, constants);
    const uint32_t rows = (workgroups + WORKGROUPS_IN_A_ROW - 1) / WORKGROUPS_IN_A_ROW;
    vkCmdDispatch(self->commands, (workgroups + rows - 1) / rows, rows, 1);
    const VkMemoryBarrier to_host = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(self->commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                         VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL, 0, NULL);
    GPU_TRY(vkEndCommandBuffer(self->commands));
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &self->commands};
    GPU_TRY(vkQueueSubmit(self->queue, 1, &submit, VK_NULL_HANDLE));
    return vkQueueWaitIdle(self->queue);
}
