/* Just enough Vulkan to run one compute shader. It knows nothing of qconform, and stands for the
 * runtime that a real backend already has. */
#ifndef GPU_H
#define GPU_H

#include <stdbool.h>
#include <vulkan/vulkan.h>

#define GPU_MOST_DEVICES 16
#define GPU_BINDINGS 4

/* Returns from the caller if a call fails. */
#define GPU_TRY(call)                                                                              \
    do {                                                                                           \
        const VkResult tried = (call);                                                             \
        if (tried < 0) {                                                                           \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

/* Takes GPU_BINDINGS storage buffers, and push constants. */
typedef struct gpu_shader {
    const uint32_t *code;
    size_t code_bytes;
    uint32_t constant_bytes;
} gpu_shader;

typedef struct gpu {
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    VkInstance instance;
    VkDevice device;
    VkQueue queue;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool set_pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    uint32_t constant_bytes;
} gpu;

/* The shader sees it from `offset` to its end. */
typedef struct gpu_buffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
    void *mapped;
    size_t bytes, offset;
} gpu_buffer;

/* A machine without a driver has no device, which is no error. */
VkResult gpu_list(VkPhysicalDeviceProperties devices[GPU_MOST_DEVICES], uint32_t *count);

/* These two fill a zeroed struct. Close or free it even if they fail. */
VkResult gpu_open(gpu *self, uint32_t device_index, gpu_shader shader);
VkResult gpu_buffer_make(const gpu *self, gpu_buffer *buffer, size_t bytes, size_t offset);
void gpu_close(gpu *self);
void gpu_buffer_free(const gpu *self, gpu_buffer *buffer);

/* Runs at least that many workgroups, in rows, and waits for them. */
VkResult gpu_dispatch(const gpu *self, const gpu_buffer buffers[GPU_BINDINGS],
                      const void *constants, uint32_t workgroups);

#endif
