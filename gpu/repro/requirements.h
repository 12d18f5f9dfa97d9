/* What a reproducer's job needs of a device. */
#ifndef QC_GPU_REPRO_REQUIREMENTS_H
#define QC_GPU_REPRO_REQUIREMENTS_H

#include "gpu/repro/contents.h"

#define QC_MAX_NEEDED_LIMITS 12

typedef struct qc_needed_limit {
    const char *name; /* in VkPhysicalDeviceLimits */
    uint32_t value;
} qc_needed_limit;

/* Those of which the job takes more than Vulkan guarantees. Returns their count. */
uint32_t qc_list_needed_limits(const qc_job *job, qc_needed_limit *limits);

/* Whether it was planned for the matrix sizes or the subgroup size of one model of device. */
bool qc_needs_that_device(const qc_job *job);

/* The statements with which repro.c chooses its device, and asks for what the job needs. */
void qc_print_requirements(FILE *out, const qc_repro *repro);

#endif
