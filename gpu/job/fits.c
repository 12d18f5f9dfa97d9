#include "gpu/job/fits.h"

#include <inttypes.h>

static bool within(uint64_t needed, uint64_t allowed, const char *limit, const char *what,
                   qc_error *error) {
    if (needed > allowed) {
        qc_error_set(error, "%s is %" PRIu64 ", and %s needs %" PRIu64, limit, allowed, what,
                     needed);
    }
    return needed <= allowed;
}

static bool resources_fit(const qc_job *job, const qc_traits *traits, qc_error *error) {
    bool fits = true;
    for (uint32_t i = 0; fits && i < job->buffer_count; i++) {
        fits = within(job->buffers[i].bytes, traits->max_allocation, "maxMemoryAllocationSize",
                      job->buffers[i].label, error);
    }
    for (uint32_t i = 0; fits && i < job->image_count; i++) {
        const qc_job_image *image = &job->images[i];
        bool flat = image->dimensions == 2;
        for (uint32_t axis = 0; fits && axis < image->dimensions; axis++) {
            fits =
                within(image->extent[axis], flat ? traits->max_image_2d : traits->max_image_3d,
                       flat ? "maxImageDimension2D" : "maxImageDimension3D", image->label, error);
        }
    }
    return fits;
}

static bool pipeline_fits(const qc_job_pipeline *pipeline, const qc_traits *traits,
                          qc_error *error) {
    const char *module = pipeline->module;
    uint64_t invocations = 1;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint32_t size = qc_pipeline_local_size(pipeline, axis);
        invocations *= size;
        if (!within(size, traits->max_local_size[axis], "maxComputeWorkGroupSize", module, error)) {
            return false;
        }
    }
    if (pipeline->subgroup_size && pipeline->subgroup_size < traits->min_subgroup_size) {
        qc_error_set(error, "minSubgroupSize is %" PRIu32 ", and %s needs %" PRIu32,
                     traits->min_subgroup_size, module, pipeline->subgroup_size);
        return false;
    }
    const uint32_t required = pipeline->subgroup_size;
    return within(required, traits->max_subgroup_size, "maxSubgroupSize", module, error) &&
           within(required ? (invocations + required - 1) / required : 0, traits->max_subgroups,
                  "maxComputeWorkgroupSubgroups", module, error) &&
           within(invocations, traits->max_invocations, "maxComputeWorkGroupInvocations", module,
                  error) &&
           within(pipeline->shared_bytes, traits->max_shared_bytes, "maxComputeSharedMemorySize",
                  module, error);
}

static bool dispatch_fits(const qc_job *job, const qc_dispatch *dispatch, const qc_traits *traits,
                          qc_error *error) {
    const char *module = job->pipelines[dispatch->pipeline].module;
    uint32_t storage_buffers = 0;
    bool fits = true;
    for (uint32_t i = 0; fits && i < dispatch->binding_count; i++) {
        const qc_binding *binding = &dispatch->bindings[i];
        if (binding->kind == QC_BINDING_STORAGE_BUFFER) {
            storage_buffers++;
            fits = within(binding->bytes, traits->max_storage_range, "maxStorageBufferRange",
                          job->buffers[binding->resource].label, error);
        }
    }
    for (int axis = 0; fits && axis < 3; axis++) {
        fits = within(dispatch->groups[axis], traits->max_group_count[axis],
                      "maxComputeWorkGroupCount", module, error);
    }
    return fits &&
           within(storage_buffers, traits->max_storage_buffers,
                  "maxPerStageDescriptorStorageBuffers", module, error) &&
           within(dispatch->push_count * sizeof(uint32_t), traits->max_push_bytes,
                  "maxPushConstantsSize", module, error);
}

static const char *first_feature(qc_features features) {
    return qc_feature_name((qc_feature)__builtin_ctzll(features));
}

qc_outcome qc_job_check_features(const qc_job *job, const qc_traits *traits, qc_error *error) {
    if (job->features & traits->missing_mandatory) {
        qc_error_set(
            error,
            "the device reports Vulkan 1.%" PRIu32 ", which requires %s, but lacks that feature",
            traits->vulkan_minor, first_feature(job->features & traits->missing_mandatory));
        return QC_INVALID;
    }
    if (job->features & ~traits->features) {
        qc_error_set(error, "the device lacks %s",
                     first_feature(job->features & ~traits->features));
        return QC_SKIP_FEATURE;
    }
    return QC_OK;
}

qc_outcome qc_job_fits(const qc_job *job, const qc_traits *traits, qc_error *error) {
    const qc_outcome outcome = qc_job_check_features(job, traits, error);
    if (outcome != QC_OK) {
        return outcome;
    }
    bool fits = resources_fit(job, traits, error);
    for (uint32_t i = 0; fits && i < job->pipeline_count; i++) {
        fits = pipeline_fits(&job->pipelines[i], traits, error);
    }
    for (uint32_t i = 0; fits && i < job->command_count; i++) {
        if (job->commands[i].kind == QC_COMMAND_DISPATCH) {
            fits = dispatch_fits(job, &job->commands[i].dispatch, traits, error);
        }
    }
    return fits ? QC_OK : QC_SKIP_LIMIT;
}
