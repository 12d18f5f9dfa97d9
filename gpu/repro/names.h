/* The names of a reproducer's files, without their suffixes. */
#ifndef QC_GPU_REPRO_NAMES_H
#define QC_GPU_REPRO_NAMES_H

#include "gpu/job/job.h"

typedef struct qc_file_stem {
    char text[128];
} qc_file_stem;

/* Of a pipeline's module. Pipelines with the same code share it. */
qc_file_stem qc_module_stem(const qc_job *job, uint32_t pipeline);

/* Of what a buffer holds at the start. */
qc_file_stem qc_buffer_stem(uint32_t buffer);

/* One tensor's comparison. Ends with the same bytes as each other, or as the buffer's own, have
 * the same stem. */
typedef struct qc_repro_check {
    uint32_t buffer;
    qc_file_stem lowest, highest;
} qc_repro_check;

/* False for a tensor that never reaches the device. */
bool qc_repro_check_of(const qc_job *job, const qc_expectation *expectation, qc_repro_check *check);

#endif
