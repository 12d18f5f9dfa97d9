#include "gpu/vulkan/memory.h"

#include "util/memory.h"

#include <stdlib.h>

#define LEAST_BLOCK_BYTES ((VkDeviceSize)4 << 20)
/* Each worker of a run holds this many blocks of the least size between its jobs, at most. */
#define KEPT_BLOCKS 4

typedef struct qc_arena_block {
    struct qc_arena_block *next;
    VkDeviceMemory memory;
    VkDeviceSize bytes, used;
    void *mapped;
    uint32_t type;
    qc_memory kind;
    qc_memory_use use;
} block;

/* Vulkan lists the types with the fewest properties first, and then the fastest. */
bool qc_memory_type_choose(const VkPhysicalDeviceMemoryProperties *properties, uint32_t allowed,
                           qc_memory kind, uint32_t *type) {
    const VkMemoryPropertyFlags host =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const VkMemoryPropertyFlags choices[][2] = {
        [QC_MEMORY_DEVICE] = {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0},
        [QC_MEMORY_HOST_VISIBLE] = {host | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, host},
    };
    for (int choice = 0; choice < 2; choice++) {
        const VkMemoryPropertyFlags wanted = choices[kind][choice];
        for (*type = 0; *type < properties->memoryTypeCount; ++*type) {
            if ((allowed & QC_BIT(*type)) &&
                (properties->memoryTypes[*type].propertyFlags & wanted) == wanted) {
                return true;
            }
        }
    }
    return false;
}

static bool allocate_block(const qc_arena *arena, block *fresh, qc_error *error) {
    const VkMemoryAllocateFlagsInfo addressed = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
        .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT,
    };
    const VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = fresh->use == QC_USE_ADDRESSED_BUFFER ? &addressed : NULL,
        .allocationSize = fresh->bytes,
        .memoryTypeIndex = fresh->type,
    };
    VkDeviceMemory memory = VK_NULL_HANDLE;
    QC_VK(vkAllocateMemory, arena->device, &info, NULL, &memory);
    fresh->memory = memory;
    if (fresh->kind == QC_MEMORY_HOST_VISIBLE) {
        QC_VK(vkMapMemory, arena->device, memory, 0, VK_WHOLE_SIZE, 0, &fresh->mapped);
    }
    return true;
}

static void free_block(const qc_arena *arena, block *old) {
    vkFreeMemory(arena->device, old->memory, NULL);
    free(old);
}

static bool place_in(block *owner, const VkMemoryRequirements *requirements,
                     qc_placement *placement) {
    const VkDeviceSize alignment = requirements->alignment;
    const VkDeviceSize offset = (owner->used + alignment - 1) / alignment * alignment;
    if (offset + requirements->size > owner->bytes) {
        return false;
    }
    owner->used = offset + requirements->size;
    *placement = (qc_placement){
        .memory = owner->memory,
        .offset = offset,
        .mapped = owner->mapped ? (char *)owner->mapped + offset : NULL,
    };
    return true;
}

bool qc_arena_take(qc_arena *arena, const VkMemoryRequirements *requirements, qc_memory kind,
                   qc_memory_use use, qc_placement *placement, qc_error *error) {
    uint32_t type = 0;
    if (!qc_memory_type_choose(&arena->properties, requirements->memoryTypeBits, kind, &type)) {
        qc_error_set(error, "the driver offers no %s memory type for %s",
                     kind == QC_MEMORY_DEVICE ? "usable" : "host-visible, coherent",
                     use == QC_USE_IMAGE ? "an image" : "a buffer");
        return false;
    }
    block **link = &arena->blocks;
    for (; *link; link = &(*link)->next) {
        if ((*link)->type == type && (*link)->kind == kind && (*link)->use == use &&
            place_in(*link, requirements, placement)) {
            return true;
        }
    }
    block *fresh = qc_allocate(1, sizeof *fresh);
    *fresh = (block){
        .bytes = requirements->size > LEAST_BLOCK_BYTES ? requirements->size : LEAST_BLOCK_BYTES,
        .type = type,
        .kind = kind,
        .use = use,
    };
    if (!allocate_block(arena, fresh, error)) {
        free_block(arena, fresh);
        return false;
    }
    *link = fresh;
    return place_in(fresh, requirements, placement);
}

bool qc_arena_part_at(const qc_arena *arena, uint32_t index, qc_arena_part *part) {
    const block *found = arena->blocks;
    for (; found && index > 0; index--) {
        found = found->next;
    }
    if (found) {
        *part = (qc_arena_part){.memory = found->memory,
                                .type = found->type,
                                .bytes = found->used,
                                .block_bytes = found->bytes,
                                .mapped = found->mapped};
    }
    return found != NULL;
}

static void keep_at_most(qc_arena *arena, uint32_t room) {
    for (block **link = &arena->blocks; *link;) {
        block *current = *link;
        if (room > 0 && current->bytes == LEAST_BLOCK_BYTES) {
            room--;
            current->used = 0;
            link = &current->next;
        } else {
            *link = current->next;
            free_block(arena, current);
        }
    }
}

void qc_arena_reset(qc_arena *arena) {
    keep_at_most(arena, KEPT_BLOCKS);
}

void qc_arena_free(qc_arena *arena) {
    keep_at_most(arena, 0);
}
