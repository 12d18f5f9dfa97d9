#include "gpu/vulkan/clear.h"

#include "gpu/vulkan/record.h"
#include "gpu/vulkan/translate.h"

#include <string.h>

static bool fill(qc_device *device, const qc_arena_part *part, VkBuffer buffer, qc_error *error) {
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device->handle, buffer, &needs);
    if (!(needs.memoryTypeBits & QC_BIT(part->type)) || needs.size > part->block_bytes) {
        return true;
    }
    QC_VK(vkBindBufferMemory, device->handle, buffer, part->memory, 0);
    if (!qc_device_begin(device, error)) {
        return false;
    }
    const qc_barrier all = {QC_ACCESS_DEVICE, QC_ACCESS_DEVICE};
    qc_record_barrier(device, all);
    vkCmdFillBuffer(device->commands, buffer, 0, VK_WHOLE_SIZE, 0);
    qc_record_barrier(device, all);
    return qc_device_submit(device, error);
}

static bool clear_on_device(qc_device *device, const qc_arena_part *part, qc_error *error) {
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = part->bytes,
                                     .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkBuffer buffer = VK_NULL_HANDLE;
    QC_VK(vkCreateBuffer, device->handle, &info, NULL, &buffer);
    const bool filled = fill(device, part, buffer, error);
    vkDestroyBuffer(device->handle, buffer, NULL);
    return filled;
}

bool qc_device_clear_memory(qc_device *device, qc_error *error) {
    qc_arena_part part;
    for (uint32_t index = 0; qc_arena_part_at(&device->arena, index, &part); index++) {
        if (part.mapped) {
            memset(part.mapped, 0, part.bytes);
        } else if (part.bytes && !clear_on_device(device, &part, error)) {
            return false;
        }
    }
    return true;
}
