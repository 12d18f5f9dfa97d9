/* Giving a pipeline the subgroup size that its shader was planned for. */
#ifndef QC_GPU_KERNELS_SUBGROUPS_H
#define QC_GPU_KERNELS_SUBGROUPS_H

#include "gpu/job/job.h"

/* Planners state the size that each pipeline needs. Where the device lets a compute pipeline
 * require a size, the job does so. Otherwise the pipeline goes without, if it is sure to get that
 * size anyway. Anything else is a skip, here or in qc_job_fits. */
qc_outcome qc_settle_subgroup_sizes(qc_job *job, const qc_traits *traits, qc_error *error);

#endif
