/* What planners build a job with. The builder uploads and downloads the tensors, and orders
 * those copies against the dispatches; a planner says only what runs. */
#ifndef QC_GPU_KERNELS_BUILDER_H
#define QC_GPU_KERNELS_BUILDER_H

#include "gpu/job/job.h"

/* The byte that scratch memory holds before a kernel writes it. */
#define QC_SCRATCH_POISON 0xA5

/* On a device with unified memory, shaders work in the host-visible buffer of anything this large.
 * Smaller buffers are staged there too, so that the driver's copies are tested. */
#define QC_UNSTAGED_BYTES ((size_t)16 << 20)

typedef struct qc_builder {
    qc_job *job;
    const qc_traits *traits;
    qc_error *error; /* for a planner that does not return QC_OK */
    bool untimed;    /* set while weights are packed, which `bench` leaves out */
    /* The builder's own: */
    struct qc_tensor_location *locations; /* by tensor index */
    uint32_t location_count;
    bool reuses_memory;  /* some tensor takes over another's */
    bool copies_pending; /* no barrier has yet shown the last copies to shaders */
} qc_builder;

static inline uint32_t qc_divide_up(uint64_t value, uint64_t step) {
    return (uint32_t)((value + step - 1) / step);
}

static inline uint32_t qc_round_up(uint32_t value, uint32_t step) {
    return qc_divide_up(value, step) * step;
}

static inline uint32_t qc_smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/* ---- Tensors ---- */

qc_builder qc_builder_begin(qc_job *job, const qc_problem *problem, const qc_traits *traits,
                            qc_error *error);

/* Downloads every tensor that is still on the device, and submits. */
void qc_builder_finish(qc_builder *builder);

/* The tensor in device-local memory, uploaded at its first use: a storage buffer from its first
 * element to the end of its trailing guard band, or for QC_LAYOUT_TEXELS a storage image. Change
 * the binding's kind to read it as a uniform buffer or through a sampler. */
qc_binding qc_builder_tensor(qc_builder *builder, const qc_tensor *tensor);

/* The same range of the tensor's host-visible buffer, for a shader to read. */
qc_binding qc_builder_host_tensor(qc_builder *builder, const qc_tensor *tensor);

/* ---- Other memory ---- */

/* A device-local copy of the bytes, bound as `kind`. */
qc_binding qc_builder_upload(qc_builder *builder, const char *label, qc_binding_kind kind,
                             const void *data, size_t bytes);

/* The same as a storage buffer, for bytes that live as long as the job, which spares a copy. */
qc_binding qc_builder_upload_kept(qc_builder *builder, const char *label, const void *data,
                                  size_t bytes);

/* A poisoned, device-local storage buffer. */
qc_binding qc_builder_scratch(qc_builder *builder, const char *label, size_t bytes);

/* A storage image, filled from the tightly packed texels that start at a buffer binding. */
qc_binding qc_builder_image(qc_builder *builder, qc_job_image image, qc_binding texels);

/* A poisoned storage image. */
qc_binding qc_builder_scratch_image(qc_builder *builder, qc_job_image image);

/* ---- Commands ---- */

/* The pipeline's index. Equal pipelines of one job are one. */
uint32_t qc_builder_pipeline(qc_builder *builder, qc_job_pipeline pipeline);

/* Sets the dispatch's push constants to a struct of 32-bit members. */
void qc_dispatch_push(qc_dispatch *dispatch, const void *words, size_t bytes);

/* Sets the dispatch's groups to a line of at least `groups`, folded into rows where it passes the
 * device's limit. The shader unfolds it with group_index() or thread_index() of
 * shaders/include/dispatch.glsl, and must leave the surplus idle. */
void qc_builder_fold(const qc_builder *builder, qc_dispatch *dispatch, uint64_t groups);

/* A dispatch that sees every copy before it, and is not ordered against other dispatches. */
void qc_builder_dispatch(qc_builder *builder, const qc_dispatch *dispatch);

/* Masks of qc_access. A barrier is timed unless it waits for or holds up a copy. */
void qc_builder_barrier(qc_builder *builder, uint32_t before, uint32_t after);

/* The usual step: a folded dispatch, then the barrier that later dispatches need. */
void qc_builder_pass(qc_builder *builder, qc_dispatch dispatch, uint64_t groups);

/* A copy that later dispatches see. The caller orders it against what came before. */
void qc_builder_copy(qc_builder *builder, qc_command_kind kind, qc_copy copy);

#endif
