/* A job's terms in Vulkan's, for the executor and the reproducer alike. */
#ifndef QC_GPU_VULKAN_TRANSLATE_H
#define QC_GPU_VULKAN_TRANSLATE_H

#include "gpu/job/job.h"
#include "gpu/vulkan/check.h"

/* One side of a barrier. */
typedef struct qc_vk_scope {
    VkPipelineStageFlags stages;
    VkAccessFlags accesses;
} qc_vk_scope;

/* What QC_COMMAND_OPEN_IMAGE makes an image ready for. */
#define QC_ACCESS_DEVICE                                                                           \
    (QC_ACCESS_TRANSFER_READ | QC_ACCESS_TRANSFER_WRITE | QC_ACCESS_SHADER_READ |                  \
     QC_ACCESS_SHADER_WRITE)

/* Of a mask of qc_access. */
qc_vk_scope qc_vk_scope_before(uint32_t accesses);
qc_vk_scope qc_vk_scope_after(uint32_t accesses);

/* Whether the command is a dispatch right after another with the same pipeline and bindings. Such
 * a one binds nothing anew, as in a real backend: some drivers then miss its push constants. */
bool qc_vk_keeps_bindings(const qc_job *job, uint32_t command);

/* Where one of a dispatch's bindings lies in its descriptor set. */
typedef struct qc_vk_slot {
    uint32_t binding, element;
} qc_vk_slot;

qc_vk_slot qc_vk_slot_of(const qc_dispatch *dispatch, uint32_t index);

/* The layout of the dispatch's set. Returns the number of its bindings. */
uint32_t qc_vk_set_layout(const qc_dispatch *dispatch,
                          VkDescriptorSetLayoutBinding bindings[QC_MAX_BINDINGS]);

static inline bool qc_vk_binds_image(qc_binding_kind kind) {
    return kind == QC_BINDING_STORAGE_IMAGE || kind == QC_BINDING_SAMPLED_IMAGE;
}

VkDescriptorType qc_vk_descriptor_type(qc_binding_kind kind);
VkFormat qc_vk_format(qc_texel_format format);

#endif
