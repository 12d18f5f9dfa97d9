#include "gpu/kernels/subgroups.h"

#include "gpu/spirv/numbers.h"

/* From SPIR-V 1.6 on, the driver may pick any of its sizes. Embedded modules are older. */
static bool gets_size_unasked(const qc_job_pipeline *pipeline, const qc_traits *traits) {
    const bool may_vary = traits->min_subgroup_size < traits->max_subgroup_size && pipeline->code &&
                          pipeline->code[QC_SPIRV_VERSION_WORD] >= 0x10600;
    return pipeline->subgroup_size == traits->subgroup_size && !may_vary;
}

qc_outcome qc_settle_subgroup_sizes(qc_job *job, const qc_traits *traits, qc_error *error) {
    const qc_features control = QC_FEATURE(SUBGROUP_SIZE_CONTROL);
    for (uint32_t i = 0; i < job->pipeline_count; i++) {
        qc_job_pipeline *pipeline = &job->pipelines[i];
        const uint32_t size = pipeline->subgroup_size;
        if (!size) {
            continue;
        }
        const bool must_ask =
            traits->can_require_subgroup_size || traits->missing_mandatory & control;
        if (!must_ask && gets_size_unasked(pipeline, traits)) {
            pipeline->subgroup_size = 0;
            continue;
        }
        if (!must_ask && traits->features & control && size >= traits->min_subgroup_size &&
            size <= traits->max_subgroup_size) {
            qc_error_set(error,
                         "requiredSubgroupSizeStages lacks the compute stage, and %s needs a "
                         "subgroup size of %u",
                         pipeline->module, size);
            return QC_SKIP_FEATURE;
        }
        job->features |= control;
    }
    return QC_OK;
}
