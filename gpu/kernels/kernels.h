/* The built-in kernels: their catalogue, and the planning of a problem into a job. */
#ifndef QC_GPU_KERNELS_KERNELS_H
#define QC_GPU_KERNELS_KERNELS_H

#include "gpu/job/job.h"

const qc_catalogue *qc_kernels_catalogue(void);

/* Fills a zeroed job, which the caller frees whatever the outcome. Each tensor that the device
 * sees has a host-visible buffer whose source and destination are its leading guard band. */
qc_outcome qc_kernels_plan(const qc_problem *problem, const qc_traits *traits, qc_job *job,
                           qc_error *error);

#endif
