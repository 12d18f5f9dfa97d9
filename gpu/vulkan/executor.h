/* Runs a job whose modules are resolved and which fits the device. */
#ifndef QC_GPU_VULKAN_EXECUTOR_H
#define QC_GPU_VULKAN_EXECUTOR_H

#include "gpu/vulkan/resources.h"

/* The first run builds the pipelines and takes the memory, so that a job can be exported before
 * the driver has had any chance to crash on it. QC_INVALID if the validation layer objected. */
qc_outcome qc_execute(qc_resources *resources, const qc_observer *observer, qc_error *error);

/* After an execute: the seconds for `runs` runs of the timed commands in one submit, with a barrier
 * between the runs. By the device's clock, or by the host's where the queue has no timestamps. */
qc_outcome qc_execute_timed(const qc_resources *resources, uint32_t runs, double *seconds,
                            qc_error *error);

#endif
