/* What goes into a reproducer, and into which of its files. */
#ifndef QC_GPU_REPRO_CONTENTS_H
#define QC_GPU_REPRO_CONTENTS_H

#include "gpu/job/job.h"
#include "gpu/vulkan/physical.h"
#include "shaders/modules.h"

#include <stdio.h>

typedef struct qc_repro {
    const char *name; /* of the case */
    const qc_job *job;
    const qc_expectation *const *expectations;
    const qc_physical *physical;
    const qc_module *modules[2]; /* tables where the GLSL of unaltered code is found */
    const char *caveat;          /* such as that a fault was planted, or NULL */
} qc_repro;

/* To the stream `out`. It is in memory, and its one error check is where it is closed. */
#define QC_PRINT(...) (void)fprintf(out, __VA_ARGS__)

/* As a literal of C. A device's name is the driver's text, and must stay text. */
void qc_print_c_string(FILE *out, const char *text);

/* As Vulkan spells it after VK_FORMAT_. */
const char *qc_format_name(qc_texel_format format);

/* NULL for a pipeline that nothing dispatches. */
const qc_dispatch *qc_first_dispatch_of(const qc_job *job, uint32_t pipeline);

/* Its module has SPIR-V 1.N. */
uint32_t qc_pipeline_spirv_minor(const qc_job_pipeline *pipeline);

/* The name of a file without its suffix, or of a variable. */
typedef struct qc_file_stem {
    char text[128];
} qc_file_stem;

/* Of a pipeline's module. Pipelines with the same code share it. */
qc_file_stem qc_module_stem(const qc_job *job, uint32_t pipeline);
bool qc_is_first_with_its_stem(const qc_job *job, uint32_t pipeline);

/* Its label and its number, as an identifier. */
qc_file_stem qc_buffer_name(const qc_job *job, uint32_t buffer);
qc_file_stem qc_image_name(const qc_job *job, uint32_t image);

/* Of what a buffer holds at the start. */
qc_file_stem qc_buffer_stem(uint32_t buffer);

/* One tensor's comparison. Ends with the same bytes as each other, or as the buffer's own, have
 * the same stem. */
typedef struct qc_repro_check {
    uint32_t buffer;
    qc_file_stem lowest, highest, gaps;
} qc_repro_check;

/* False for a tensor that never reaches the device. */
bool qc_repro_check_of(const qc_job *job, const qc_expectation *expectation, qc_repro_check *check);

#endif
