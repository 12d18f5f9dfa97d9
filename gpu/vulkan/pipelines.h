/* Compute pipelines, kept by the hash of their SPIR-V and by their specialization state. */
#ifndef QC_GPU_VULKAN_PIPELINES_H
#define QC_GPU_VULKAN_PIPELINES_H

#include "gpu/job/job.h"
#include "gpu/vulkan/check.h"

typedef struct qc_pipeline {
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline handle;
} qc_pipeline;

typedef struct qc_pipeline_cache {
    VkDevice device;
    VkPipelineCreateFlags flags; /* for new pipelines */
    struct qc_cached_pipeline *newest;
    uint32_t count;
} qc_pipeline_cache;

/* Continues a hash, which starts at 0, over more words. */
uint64_t qc_hash_words(uint64_t hash, const uint32_t *words, size_t count);

/* The pipeline for a dispatch, built if it is new. Good until the next trim. */
bool qc_pipeline_cache_get(qc_pipeline_cache *cache, const qc_job_pipeline *wanted,
                           const qc_dispatch *dispatch, qc_pipeline *pipeline, qc_error *error);

/* Destroys all but the `kept` that were used last. */
void qc_pipeline_cache_trim(qc_pipeline_cache *cache, uint32_t kept);

#endif
