/* Device memory in large blocks that are kept between jobs, since allocating is what a small case
 * would spend most of its time on. */
#ifndef QC_GPU_VULKAN_MEMORY_H
#define QC_GPU_VULKAN_MEMORY_H

#include "gpu/job/job.h"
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

/* What memory is for. Each use has blocks of its own. */
typedef enum qc_memory_use {
    QC_USE_BUFFER,
    QC_USE_ADDRESSED_BUFFER, /* whose device address is taken */
    QC_USE_IMAGE             /* apart from buffers, so that bufferImageGranularity never matters */
} qc_memory_use;

/* The memory type for that kind, among a mask of allowed ones. */
bool qc_memory_type_choose(const VkPhysicalDeviceMemoryProperties *properties, uint32_t allowed,
                           qc_memory kind, uint32_t *type);

/* Good until the next reset. The memory holds whatever the last job left there. */
bool qc_arena_take(qc_arena *arena, const VkMemoryRequirements *requirements, qc_memory kind,
                   qc_memory_use use, qc_placement *placement, qc_error *error);

/* What is taken of one block: its first `bytes`. */
typedef struct qc_arena_part {
    VkDeviceMemory memory;
    uint32_t type;
    VkDeviceSize bytes, block_bytes;
    void *mapped;
} qc_arena_part;

/* False past the last block. */
bool qc_arena_part_at(const qc_arena *arena, uint32_t index, qc_arena_part *part);

/* Takes everything back, and frees all but a few small blocks. */
void qc_arena_reset(qc_arena *arena);

void qc_arena_free(qc_arena *arena);

#endif
