/* A job's memory as Amber sees it. Amber has no copy commands: it fills what a pipeline binds
 * before each dispatch, and reads it back afterwards. So the job's copies are worked out here. */
#ifndef QC_GPU_REPRO_AMBER_MEMORY_H
#define QC_GPU_REPRO_AMBER_MEMORY_H

#include "gpu/repro/contents.h"

/* One of the job's buffers or images. */
typedef struct qc_amber_object {
    qc_file_stem name;
    const qc_job_image *image; /* NULL for a buffer */
    size_t bytes;
    uint8_t *start; /* what it holds before the first dispatch that binds it */
    bool is_bound;  /* only those are in the script */
    /* Where the job copies it to in the end, or NULL. */
    const struct qc_amber_object *host;
    size_t host_offset;
    /* What it must hold in the end, or NULL. Its first byte is that one's at `host_offset`. */
    const qc_expectation *expectation;
} qc_amber_object;

typedef struct qc_amber_memory {
    qc_amber_object *objects; /* the job's buffers, and then its images */
    uint32_t count;
} qc_amber_memory;

/* False, with the reason, where Amber cannot express the job's use of memory. Free it either way.
 */
bool qc_amber_memory_plan(const qc_repro *repro, qc_amber_memory *memory, qc_error *reason);
void qc_amber_memory_free(qc_amber_memory *memory);

qc_amber_object *qc_amber_bound_object(const qc_amber_memory *memory, const qc_job *job,
                                       const qc_binding *binding);

#endif
