/* Device memory in large blocks that are kept between jobs, since allocating is what a small case
 * would spend most of its time on. */
#ifndef QC_GPU_VULKAN_MEMORY_H
#define QC_GPU_VULKAN_MEMORY_H

#include "gpu/kernels/job.h"
#include "gpu/vulkan/check.h"

typedef struct qc_arena {
    VkDevice device;
    VkPhysicalDeviceMemoryProperties properties;
    struct qc_arena_block *blocks;
} qc_arena;

typedef struct qc_placement {
    VkDeviceMemory memory;
    VkDeviceSize offset;
    void *mapped; /* coherent; NULL unless host-visible memory was asked for */
} qc_placement;

/* Good until the next reset. The memory holds whatever the last job left there. */
bool qc_arena_take(qc_arena *arena, const VkMemoryRequirements *requirements, qc_memory kind,
                   bool for_image, qc_placement *placement, qc_message *message);

/* Takes everything back, and frees what a large job made it grow by. */
void qc_arena_reset(qc_arena *arena);

void qc_arena_free(qc_arena *arena);

#endif
