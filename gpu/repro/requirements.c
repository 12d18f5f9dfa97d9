#include "gpu/repro/requirements.h"

#include "gpu/vulkan/features.h"

#include <inttypes.h>

bool qc_needs_that_device(const qc_job *job) {
    bool needs = job->features & QC_FEATURE(COOPERATIVE_MATRIX);
    for (uint32_t i = 0; i < job->pipeline_count; i++) {
        needs |= job->pipelines[i].full_subgroups && !job->pipelines[i].subgroup_size;
    }
    return needs;
}

static bool has_member(const qc_feature_chain *chain, VkStructureType structure, size_t member) {
    for (const qc_feature_block *block = chain->blocks; block; block = block->pNext) {
        if (block->sType == structure) {
            return block->members[member];
        }
    }
    return false;
}

static const char *name_of_member(VkStructureType structure, size_t member) {
    for (qc_feature feature = 0; feature < QC_FEATURE_COUNT; feature++) {
        qc_feature_chain alone;
        qc_features_enable(QC_FEATURE_BIT(feature), 0, &alone);
        if (has_member(&alone, structure, member)) {
            return qc_feature_name(feature);
        }
    }
    return "a feature";
}

static void print_features(FILE *out, const qc_feature_chain *chain) {
    for (uint32_t i = 0; i < chain->requirement_count; i++) {
        const qc_requirement *needed = &chain->requirements[i];
        if (needed->extension) {
            QC_PRINT("    use_extension(\"%s\", %u);\n", needed->extension, needed->core);
        } else {
            QC_PRINT("    use_extension(NULL, %u);\n", needed->core);
        }
    }
    for (const qc_feature_block *block = chain->blocks; block; block = block->pNext) {
        for (size_t member = 0; member < sizeof block->members / sizeof(VkBool32); member++) {
            if (block->members[member]) {
                QC_PRINT("    use_feature(\"%s\", %d, %zu);\n",
                         name_of_member(block->sType, member), (int)block->sType, member);
            }
        }
    }
}

static void raise_to(uint32_t *most, uint64_t needed) {
    *most = needed > *most ? (uint32_t)needed : *most;
}

static void note_dispatch(const qc_job *job, const qc_dispatch *dispatch, qc_traits *needs) {
    const qc_job_pipeline *pipeline = &job->pipelines[dispatch->pipeline];
    uint64_t invocations = 1, storage_buffers = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        invocations *= qc_pipeline_local_size(pipeline, axis);
        raise_to(&needs->max_local_size[axis], qc_pipeline_local_size(pipeline, axis));
        raise_to(&needs->max_group_count[axis], dispatch->groups[axis]);
    }
    for (uint32_t i = 0; i < dispatch->binding_count; i++) {
        if (dispatch->bindings[i].kind == QC_BINDING_STORAGE_BUFFER) {
            raise_to(&needs->max_storage_range, dispatch->bindings[i].bytes);
            raise_to(&needs->max_storage_buffers, ++storage_buffers);
        }
    }
    raise_to(&needs->max_invocations, invocations);
    raise_to(&needs->max_shared_bytes, pipeline->shared_bytes);
}

static void add_limit(qc_needed_limit *limits, uint32_t *count, const char *name, uint32_t needed,
                      uint32_t guaranteed) {
    if (needed > guaranteed) {
        limits[(*count)++] = (qc_needed_limit){name, needed};
    }
}

uint32_t qc_list_needed_limits(const qc_job *job, qc_needed_limit *limits) {
    qc_traits needs = {0};
    for (uint32_t i = 0; i < job->command_count; i++) {
        if (job->commands[i].kind == QC_COMMAND_DISPATCH) {
            note_dispatch(job, &job->commands[i].dispatch, &needs);
        }
    }
    for (uint32_t i = 0; i < 3 * job->image_count; i++) {
        const qc_job_image *image = &job->images[i / 3];
        raise_to(image->dimensions == 2 ? &needs.max_image_2d : &needs.max_image_3d,
                 image->extent[i % 3]);
    }
    qc_traits least = needs;
    qc_traits_keep_minimum_limits(&least);
    uint32_t count = 0;
#define LIMIT(name, member) add_limit(limits, &count, name, needs.member, least.member)
    LIMIT("maxComputeWorkGroupSize[0]", max_local_size[0]);
    LIMIT("maxComputeWorkGroupSize[1]", max_local_size[1]);
    LIMIT("maxComputeWorkGroupSize[2]", max_local_size[2]);
    LIMIT("maxComputeWorkGroupCount[0]", max_group_count[0]);
    LIMIT("maxComputeWorkGroupCount[1]", max_group_count[1]);
    LIMIT("maxComputeWorkGroupCount[2]", max_group_count[2]);
    LIMIT("maxComputeWorkGroupInvocations", max_invocations);
    LIMIT("maxComputeSharedMemorySize", max_shared_bytes);
    LIMIT("maxPerStageDescriptorStorageBuffers", max_storage_buffers);
    LIMIT("maxStorageBufferRange", max_storage_range);
    LIMIT("maxImageDimension2D", max_image_2d);
    LIMIT("maxImageDimension3D", max_image_3d);
    return count;
}

static void print_limits(FILE *out, const qc_job *job) {
    qc_needed_limit limits[QC_MAX_NEEDED_LIMITS];
    const uint32_t count = qc_list_needed_limits(job, limits);
    for (uint32_t i = 0; i < count; i++) {
        QC_PRINT("    require(properties.limits.%s >= %" PRIu32 "U, \"%s\");\n", limits[i].name,
                 limits[i].value, limits[i].name);
    }
}

static void print_subgroups(FILE *out, const qc_job *job, VkSubgroupFeatureFlags operations) {
    if (operations) {
        QC_PRINT("    require_subgroups(0x%x, 0, 0);\n", operations);
    }
    for (uint32_t i = 0; i < job->pipeline_count; i++) {
        const qc_job_pipeline *pipeline = &job->pipelines[i];
        const uint32_t size = pipeline->subgroup_size;
        const uint32_t invocations = qc_pipeline_local_size(pipeline, 0) *
                                     qc_pipeline_local_size(pipeline, 1) *
                                     qc_pipeline_local_size(pipeline, 2);
        if (size) {
            QC_PRINT("    require_subgroups(0, %u, %u);\n", size, (invocations + size - 1) / size);
        }
    }
}

void qc_print_requirements(FILE *out, const qc_repro *repro) {
    const VkPhysicalDeviceProperties *device = &repro->physical->properties;
    qc_feature_chain chain;
    qc_features_enable(repro->job->features, repro->physical->traits.features, &chain);
    QC_PRINT("    choose_device(");
    qc_print_c_string(out, device->deviceName);
    QC_PRINT(", 0x%x, %u);\n", device->vendorID, repro->physical->api.minor);
    if (qc_needs_that_device(repro->job) || chain.has_float_controls) {
        QC_PRINT("    require(properties.vendorID == 0x%x && properties.deviceID == 0x%x,\n"
                 "        \"the matrix sizes, subgroup size or float modes of the device that it "
                 "was made on\");\n",
                 device->vendorID, device->deviceID);
    }
    print_features(out, &chain);
    print_subgroups(out, repro->job, chain.subgroup_operations);
    print_limits(out, repro->job);
}
