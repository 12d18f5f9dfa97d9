/* Holds a job against a device's features and limits. */
#ifndef QC_GPU_JOB_FITS_H
#define QC_GPU_JOB_FITS_H

#include "gpu/job/job.h"

/* QC_OK, or the Skip that names the first feature that the device lacks. A feature that its
 * Vulkan version makes mandatory excuses nothing: that is QC_INVALID, and the case fails. */
qc_outcome qc_job_check_features(const qc_job *job, const qc_traits *traits, qc_error *error);

/* The same, and then the Skip that names the first limit that the job passes. */
qc_outcome qc_job_fits(const qc_job *job, const qc_traits *traits, qc_error *error);

#endif
