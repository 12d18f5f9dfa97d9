#include "gpu/kernels/builder.h"

#include <string.h>

/* A large scratch buffer is poisoned by several copies of one block. */
#define POISON_BLOCK_BYTES ((size_t)4 << 20)

static const uint32_t shader_access = QC_ACCESS_SHADER_READ | QC_ACCESS_SHADER_WRITE;

static uint32_t add_source(qc_job *job, const char *label, const void *data, size_t bytes) {
    return qc_job_add_buffer(job, (qc_job_buffer){.label = label,
                                                  .bytes = bytes,
                                                  .memory = QC_MEMORY_HOST_VISIBLE,
                                                  .alias_of = -1,
                                                  .source = data});
}

static uint32_t add_poison(qc_job *job, size_t bytes) {
    return add_source(job, "poison", memset(qc_job_allocate(job, bytes), QC_SCRATCH_POISON, bytes),
                      bytes);
}

static qc_binding add_device_buffer(qc_job *job, const char *label, size_t bytes) {
    qc_job_buffer buffer = {.label = label, .bytes = bytes, .alias_of = -1};
    return (qc_binding){.kind = QC_BINDING_STORAGE_BUFFER,
                        .resource = qc_job_add_buffer(job, buffer),
                        .bytes = bytes};
}

static bool needs_staging(const qc_builder *builder, size_t bytes) {
    return !builder->traits->unified_memory || bytes < QC_UNSTAGED_BYTES;
}

qc_binding qc_builder_upload_kept(qc_builder *builder, const char *label, const void *data,
                                  size_t bytes) {
    uint32_t source = add_source(builder->job, label, data, bytes);
    if (!needs_staging(builder, bytes)) {
        return (qc_binding){.kind = QC_BINDING_STORAGE_BUFFER, .resource = source, .bytes = bytes};
    }
    qc_binding binding = add_device_buffer(builder->job, label, bytes);
    qc_builder_copy(builder, QC_COMMAND_COPY_BUFFER,
                    (qc_copy){.from = source, .to = binding.resource, .bytes = bytes});
    return binding;
}

qc_binding qc_builder_upload(qc_builder *builder, const char *label, qc_binding_kind kind,
                             const void *data, size_t bytes) {
    void *copy = memcpy(qc_job_allocate(builder->job, bytes), data, bytes);
    qc_binding binding = qc_builder_upload_kept(builder, label, copy, bytes);
    binding.kind = kind;
    return binding;
}

qc_binding qc_builder_scratch(qc_builder *builder, const char *label, size_t bytes) {
    size_t block = bytes < POISON_BLOCK_BYTES ? bytes : POISON_BLOCK_BYTES;
    uint32_t poison = add_poison(builder->job, block);
    qc_binding binding = add_device_buffer(builder->job, label, bytes);
    for (size_t done = 0; done < bytes; done += block) {
        qc_builder_copy(builder, QC_COMMAND_COPY_BUFFER,
                        (qc_copy){.from = poison,
                                  .to = binding.resource,
                                  .to_offset = done,
                                  .bytes = bytes - done < block ? bytes - done : block});
    }
    return binding;
}

static size_t image_bytes(const qc_job_image *image) {
    size_t texel_bytes = image->format == QC_FORMAT_RGBA16F ? 8 : 16;
    return texel_bytes * image->extent[0] * image->extent[1] * image->extent[2];
}

qc_binding qc_builder_image(qc_builder *builder, qc_job_image image, qc_binding texels) {
    uint32_t index = qc_job_add_image(builder->job, image);
    qc_job_add_command(builder->job, (qc_command){.kind = QC_COMMAND_OPEN_IMAGE, .image = index});
    qc_copy copy = {.from = texels.resource,
                    .to = index,
                    .from_offset = texels.offset,
                    .bytes = image_bytes(&image)};
    qc_builder_copy(builder, QC_COMMAND_COPY_TO_IMAGE, copy);
    return (qc_binding){.kind = QC_BINDING_STORAGE_IMAGE, .resource = index, .bytes = copy.bytes};
}

qc_binding qc_builder_scratch_image(qc_builder *builder, qc_job_image image) {
    qc_binding poison = {.resource = add_poison(builder->job, image_bytes(&image))};
    return qc_builder_image(builder, image, poison);
}

static bool same_pipeline(const qc_job_pipeline *a, const qc_job_pipeline *b) {
    return strcmp(a->module, b->module) == 0 && a->code == b->code &&
           a->default_constants == b->default_constants && a->constant_count == b->constant_count &&
           memcmp(a->constants, b->constants, sizeof a->constants) == 0 &&
           a->subgroup_size == b->subgroup_size && a->full_subgroups == b->full_subgroups;
}

uint32_t qc_builder_pipeline(qc_builder *builder, qc_job_pipeline pipeline) {
    for (uint32_t i = 0; i < builder->job->pipeline_count; i++) {
        if (same_pipeline(&builder->job->pipelines[i], &pipeline)) {
            return i;
        }
    }
    return qc_job_add_pipeline(builder->job, pipeline);
}

void qc_dispatch_push(qc_dispatch *dispatch, const void *words, size_t bytes) {
    memcpy(dispatch->push, words, bytes);
    dispatch->push_count = (uint32_t)(bytes / sizeof *dispatch->push);
}

void qc_builder_fold(const qc_builder *builder, qc_dispatch *dispatch, uint64_t groups) {
    uint32_t rows = qc_divide_up(groups, builder->traits->max_group_count[0]);
    dispatch->groups[0] = qc_divide_up(groups, rows);
    dispatch->groups[1] = rows;
    dispatch->groups[2] = 1;
}

void qc_builder_dispatch(qc_builder *builder, const qc_dispatch *dispatch) {
    if (builder->copies_pending) {
        qc_builder_barrier(builder, QC_ACCESS_TRANSFER_WRITE, shader_access);
        builder->copies_pending = false;
    }
    qc_job_add_command(builder->job, (qc_command){.kind = QC_COMMAND_DISPATCH,
                                                  .timed = !builder->untimed,
                                                  .dispatch = *dispatch});
}

void qc_builder_barrier(qc_builder *builder, uint32_t before, uint32_t after) {
    bool for_copies = (before | after) & (QC_ACCESS_TRANSFER_READ | QC_ACCESS_TRANSFER_WRITE);
    qc_job_add_command(builder->job, (qc_command){.kind = QC_COMMAND_BARRIER,
                                                  .timed = !builder->untimed && !for_copies,
                                                  .barrier = {before, after}});
}

void qc_builder_pass(qc_builder *builder, qc_dispatch dispatch, uint64_t groups) {
    qc_builder_fold(builder, &dispatch, groups);
    qc_builder_dispatch(builder, &dispatch);
    qc_builder_barrier(builder, QC_ACCESS_SHADER_WRITE, shader_access);
}

void qc_builder_copy(qc_builder *builder, qc_command_kind kind, qc_copy copy) {
    qc_job_add_command(builder->job, (qc_command){.kind = kind, .copy = copy});
    builder->copies_pending = true;
}

/* ---- Tensors ---- */

/* Where one tensor lives. */
typedef struct qc_tensor_location {
    const qc_tensor *tensor; /* NULL until its first use */
    qc_binding host, device;
    bool unstaged; /* those two are one */
    bool downloaded;
} qc_tensor_location;

qc_builder qc_builder_begin(qc_job *job, const qc_problem *problem, const qc_traits *traits,
                            qc_error *error) {
    bool reuses_memory = false;
    for (uint32_t i = 0; i < problem->tensor_count; i++) {
        reuses_memory |= problem->tensors[i]->reuses != NULL;
    }
    return (qc_builder){
        .reuses_memory = reuses_memory,
        .job = job,
        .traits = traits,
        .error = error,
        .locations = qc_job_allocate(job, problem->tensor_count * sizeof(qc_tensor_location)),
        .location_count = problem->tensor_count};
}

static size_t guarded_bytes(const qc_tensor *tensor) {
    return tensor->bytes + 2 * tensor->guard_bytes;
}

static const char *label_of(const qc_tensor *tensor) {
    static const char *const labels[] = {[QC_ROLE_INPUT] = "input",
                                         [QC_ROLE_CONSTANT] = "constant",
                                         [QC_ROLE_OUTPUT] = "output",
                                         [QC_ROLE_SCRATCH] = "scratch"};
    return labels[tensor->role];
}

static qc_binding bound_range(const qc_tensor *tensor, uint32_t buffer) {
    return (qc_binding){.kind = QC_BINDING_STORAGE_BUFFER,
                        .resource = buffer,
                        .offset = tensor->guard_bytes,
                        .bytes = tensor->bytes + tensor->guard_bytes};
}

static void wait_for_writes(qc_builder *builder) {
    qc_builder_barrier(builder, QC_ACCESS_TRANSFER_WRITE | QC_ACCESS_SHADER_WRITE,
                       QC_ACCESS_TRANSFER_READ | QC_ACCESS_TRANSFER_WRITE);
}

static void download(qc_builder *builder, qc_tensor_location *location) {
    qc_copy copy = {.from = location->device.resource, .to = location->host.resource};
    if (location->tensor->layout == QC_LAYOUT_TEXELS) {
        copy.to_offset = location->host.offset;
        copy.bytes = location->device.bytes;
        qc_builder_copy(builder, QC_COMMAND_COPY_FROM_IMAGE, copy);
    } else {
        copy.bytes = guarded_bytes(location->tensor);
        qc_builder_copy(builder, QC_COMMAND_COPY_BUFFER, copy);
    }
    location->downloaded = true;
}

/* The device-local buffer of a tensor: a new one, or the one that it takes over. */
static uint32_t device_buffer_of(qc_builder *builder, const qc_tensor *tensor) {
    qc_job_buffer buffer = {
        .label = label_of(tensor), .bytes = guarded_bytes(tensor), .alias_of = -1};
    qc_tensor_location *earlier =
        tensor->reuses ? &builder->locations[tensor->reuses->index] : NULL;
    if (earlier && earlier->tensor && earlier->tensor->layout != QC_LAYOUT_TEXELS) {
        wait_for_writes(builder);
        if (!earlier->downloaded) {
            download(builder, earlier);
            qc_builder_barrier(builder, QC_ACCESS_TRANSFER_READ, QC_ACCESS_TRANSFER_WRITE);
        }
        if (!tensor->aliases) {
            return earlier->device.resource;
        }
        int32_t owner = builder->job->buffers[earlier->device.resource].alias_of;
        buffer.alias_of = owner >= 0 ? owner : (int32_t)earlier->device.resource;
    }
    return qc_job_add_buffer(builder->job, buffer);
}

static qc_job_image image_of(const qc_tensor *tensor) {
    return (qc_job_image){.label = label_of(tensor),
                          .format =
                              tensor->type == QC_TYPE_F16 ? QC_FORMAT_RGBA16F : QC_FORMAT_RGBA32F,
                          .dimensions = 3,
                          .extent = {tensor->w, tensor->h, tensor->n * qc_divide_up(tensor->c, 4)}};
}

static const qc_tensor_location *upload_tensor(qc_builder *builder, const qc_tensor *tensor) {
    qc_tensor_location *location = &builder->locations[tensor->index];
    if (location->tensor) {
        return location;
    }
    void *start = (char *)tensor->data - tensor->guard_bytes;
    qc_job_buffer staging = {.label = label_of(tensor),
                             .bytes = guarded_bytes(tensor),
                             .memory = QC_MEMORY_HOST_VISIBLE,
                             .alias_of = -1,
                             .source = start,
                             .destination = start};
    /* A planner may pass a view of its own, which is gone before the download. */
    location->tensor =
        memcpy(qc_job_allocate(builder->job, sizeof *tensor), tensor, sizeof *tensor);
    location->host = bound_range(tensor, qc_job_add_buffer(builder->job, staging));
    if (tensor->layout == QC_LAYOUT_TEXELS) {
        location->device = qc_builder_image(builder, image_of(tensor), location->host);
        return location;
    }
    if (!builder->reuses_memory && !needs_staging(builder, staging.bytes)) {
        location->device = location->host;
        location->unstaged = true;
        return location;
    }
    location->device = bound_range(tensor, device_buffer_of(builder, tensor));
    qc_builder_copy(builder, QC_COMMAND_COPY_BUFFER,
                    (qc_copy){.from = location->host.resource,
                              .to = location->device.resource,
                              .bytes = staging.bytes});
    return location;
}

qc_binding qc_builder_tensor(qc_builder *builder, const qc_tensor *tensor) {
    return upload_tensor(builder, tensor)->device;
}

qc_binding qc_builder_host_tensor(qc_builder *builder, const qc_tensor *tensor) {
    return upload_tensor(builder, tensor)->host;
}

void qc_builder_finish(qc_builder *builder) {
    wait_for_writes(builder);
    uint32_t writes = QC_ACCESS_TRANSFER_WRITE;
    for (uint32_t i = 0; i < builder->location_count; i++) {
        qc_tensor_location *location = &builder->locations[i];
        if (location->unstaged) {
            writes |= QC_ACCESS_SHADER_WRITE;
        } else if (location->tensor && !location->downloaded) {
            download(builder, location);
        }
    }
    qc_builder_barrier(builder, writes, QC_ACCESS_HOST_READ);
    qc_job_add_command(builder->job, (qc_command){.kind = QC_COMMAND_SUBMIT});
}
