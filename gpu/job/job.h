/* A job is all that the device is asked to do, as plain data. The executor and the reproducer add
 * nothing to it: no copy, no barrier, no submit. */
#ifndef QC_GPU_JOB_JOB_H
#define QC_GPU_JOB_JOB_H

#include "gpu/job/traits.h"
#include "qconform/backend.h"
#include "util/error.h"

#define QC_MAX_BINDINGS 8
#define QC_MAX_CONSTANTS 24
#define QC_MAX_PUSH_WORDS 32
#define QC_MAX_ADDRESSES 4

typedef enum qc_memory { QC_MEMORY_DEVICE, QC_MEMORY_HOST_VISIBLE } qc_memory;

/* Usable for storage, uniforms and transfers alike. */
typedef struct qc_job_buffer {
    const char *label;
    size_t bytes;
    qc_memory memory;
    int32_t alias_of; /* an earlier, no smaller buffer whose memory this is bound to, or -1 */
    /* Host-visible only, and either may be NULL or both the same: */
    const void *source; /* copied in before the first submit */
    void *destination;  /* copied out after the last */
} qc_job_buffer;

typedef enum qc_texel_format {
    QC_FORMAT_RGBA32I,
    QC_FORMAT_RGBA16F,
    QC_FORMAT_RGBA32F
} qc_texel_format;

/* Device-local, and usable for storage, sampling and transfers, always in the general layout. */
typedef struct qc_job_image {
    const char *label;
    qc_texel_format format;
    uint32_t dimensions; /* 2 or 3 */
    uint32_t extent[3];
} qc_job_image;

typedef struct qc_job_pipeline {
    const char *module; /* its name in shaders/modules.h, or any file name if it has its own code */
    /* A planner leaves it NULL for an embedded module, and the backend looks that up. */
    const uint32_t *code;
    size_t code_words;
    const char *glsl;                     /* of its own code, for a reproducer; may be NULL */
    uint32_t constants[QC_MAX_CONSTANTS]; /* by constant_id */
    uint32_t constant_count;
    /* 1, 2, 4 or 8, and 0 for 4. A constant of 8 takes the next id's place for its high word. */
    uint8_t constant_bytes[QC_MAX_CONSTANTS];
    uint32_t default_constants; /* a mask of the ids that keep the module's own value */
    uint32_t local_size[3];     /* 0 where it is the constant of that id */
    uint32_t shared_bytes;
    uint32_t subgroup_size; /* required, or 0 for any */
    bool full_subgroups;
} qc_job_pipeline;

typedef enum qc_binding_kind {
    QC_BINDING_STORAGE_BUFFER,
    QC_BINDING_UNIFORM_BUFFER,
    QC_BINDING_STORAGE_IMAGE,
    QC_BINDING_SAMPLED_IMAGE /* combined with a nearest sampler */
} qc_binding_kind;

typedef struct qc_binding {
    qc_binding_kind kind;
    uint32_t resource;    /* index of a buffer or an image */
    size_t offset, bytes; /* of a buffer; the offset is a multiple of 256 */
    bool extends_array;   /* the next element of the binding before it, and no new binding number */
} qc_binding;

/* A buffer's device address, which takes the place of two words of the push constants. The job
 * needs QC_FEATURE_BUFFER_ADDRESS. */
typedef struct qc_address {
    uint32_t push_word; /* the first of the two */
    uint32_t buffer;
    size_t offset;
} qc_address;

typedef struct qc_dispatch {
    uint32_t pipeline;
    qc_binding bindings[QC_MAX_BINDINGS]; /* set 0, numbered from 0 */
    uint32_t binding_count;
    uint32_t push[QC_MAX_PUSH_WORDS];
    uint32_t push_count;
    qc_address addresses[QC_MAX_ADDRESSES];
    uint32_t address_count;
    uint32_t groups[3];
} qc_dispatch;

/* Between two buffers, or between a whole image and a buffer's tightly packed texels. */
typedef struct qc_copy {
    uint32_t from, to;
    size_t from_offset, to_offset, bytes;
} qc_copy;

/* Each stands for a pipeline stage together with an access. */
typedef enum qc_access {
    QC_ACCESS_TRANSFER_READ = 1 << 0,
    QC_ACCESS_TRANSFER_WRITE = 1 << 1,
    QC_ACCESS_SHADER_READ = 1 << 2, /* uniforms included */
    QC_ACCESS_SHADER_WRITE = 1 << 3,
    QC_ACCESS_HOST_READ = 1 << 4,
    QC_ACCESS_SHADER_EXECUTION = 1 << 5 /* the compute stage, with no access */
} qc_access;

/* A global memory barrier. */
typedef struct qc_barrier {
    uint32_t before, after; /* masks of qc_access */
} qc_barrier;

typedef enum qc_command_kind {
    QC_COMMAND_OPEN_IMAGE, /* from the undefined layout to the general one, ready for any access */
    QC_COMMAND_COPY_BUFFER,
    QC_COMMAND_COPY_TO_IMAGE,
    QC_COMMAND_COPY_FROM_IMAGE,
    QC_COMMAND_DISPATCH,
    QC_COMMAND_BARRIER,
    QC_COMMAND_SUBMIT /* and wait. A job ends with one */
} qc_command_kind;

typedef struct qc_command {
    qc_command_kind kind;
    bool timed; /* part of what `bench` repeats: the stages, without copies or weight packing */
    union {
        uint32_t image;
        qc_copy copy;
        qc_dispatch dispatch;
        qc_barrier barrier;
    };
} qc_command;

typedef struct qc_job {
    const char *name; /* of its case, or NULL */
    qc_features features;
    qc_job_buffer *buffers;
    uint32_t buffer_count;
    qc_job_image *images;
    uint32_t image_count;
    qc_job_pipeline *pipelines;
    uint32_t pipeline_count;
    qc_command *commands;
    uint32_t command_count;
    void **owned; /* host blocks that go with the job */
    uint32_t owned_count;
    const char *chosen_kernel; /* by `auto`, or NULL */
} qc_job;

/* A job starts zeroed. These append to it, and return the new index. */
uint32_t qc_job_add_buffer(qc_job *job, qc_job_buffer buffer);
uint32_t qc_job_add_image(qc_job *job, qc_job_image image);
uint32_t qc_job_add_pipeline(qc_job *job, qc_job_pipeline pipeline);
uint32_t qc_job_add_command(qc_job *job, qc_command command);

/* A zeroed host block that lives as long as the job. */
void *qc_job_allocate(qc_job *job, size_t bytes);

/* Gives the pipeline a copy of a module that was made at run time. */
void qc_job_set_code(qc_job *job, qc_job_pipeline *pipeline, const uint32_t *code, size_t words);

uint32_t qc_pipeline_local_size(const qc_job_pipeline *pipeline, uint32_t axis);

/* The size of an id's specialization, or 0 where it has none. */
uint32_t qc_pipeline_constant_bytes(const qc_job_pipeline *pipeline, uint32_t id);

void qc_job_free(qc_job *job);

#endif
