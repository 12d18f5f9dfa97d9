/* The builder's part that carries a problem's tensors to the device and back. */
#include "gpu/kernels/builder.h"

/* Where one tensor lives. */
typedef struct qc_place {
    const qc_tensor *tensor; /* NULL until its first use */
    qc_binding host, device;
    bool carried_back;
} qc_place;

qc_builder qc_builder_begin(qc_job *job, const qc_problem *problem, const qc_traits *traits,
                            qc_error *error) {
    return (qc_builder){.job = job,
                        .traits = traits,
                        .error = error,
                        .places = qc_job_allocate(job, problem->tensor_count * sizeof(qc_place)),
                        .place_count = problem->tensor_count};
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

static void carry_back(qc_builder *builder, qc_place *place) {
    qc_copy copy = {.from = place->device.resource, .to = place->host.resource};
    if (place->tensor->layout == QC_LAYOUT_TEXELS) {
        copy.to_offset = place->host.offset;
        copy.bytes = place->device.bytes;
        qc_builder_copy(builder, QC_COMMAND_COPY_FROM_IMAGE, copy);
    } else {
        copy.bytes = guarded_bytes(place->tensor);
        qc_builder_copy(builder, QC_COMMAND_COPY_BUFFER, copy);
    }
    place->carried_back = true;
}

/* The device-local buffer of a tensor: a new one, or the one that it takes over. */
static uint32_t claim_buffer(qc_builder *builder, const qc_tensor *tensor) {
    qc_job_buffer buffer = {
        .label = label_of(tensor), .bytes = guarded_bytes(tensor), .alias_of = -1};
    qc_place *earlier = tensor->reuses ? &builder->places[tensor->reuses->index] : NULL;
    if (earlier && earlier->tensor && earlier->tensor->layout != QC_LAYOUT_TEXELS) {
        wait_for_writes(builder);
        if (!earlier->carried_back) {
            carry_back(builder, earlier);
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

static const qc_place *carry_in(qc_builder *builder, const qc_tensor *tensor) {
    qc_place *place = &builder->places[tensor->index];
    if (place->tensor) {
        return place;
    }
    void *start = (char *)tensor->data - tensor->guard_bytes;
    qc_job_buffer staging = {.label = label_of(tensor),
                             .bytes = guarded_bytes(tensor),
                             .memory = QC_MEMORY_HOST_VISIBLE,
                             .alias_of = -1,
                             .source = start,
                             .destination = start};
    place->tensor = tensor;
    place->host = bound_range(tensor, qc_job_add_buffer(builder->job, staging));
    if (tensor->layout == QC_LAYOUT_TEXELS) {
        place->device = qc_builder_image(builder, image_of(tensor), place->host);
        return place;
    }
    place->device = bound_range(tensor, claim_buffer(builder, tensor));
    qc_builder_copy(builder, QC_COMMAND_COPY_BUFFER,
                    (qc_copy){.from = place->host.resource,
                              .to = place->device.resource,
                              .bytes = staging.bytes});
    return place;
}

qc_binding qc_builder_tensor(qc_builder *builder, const qc_tensor *tensor) {
    return carry_in(builder, tensor)->device;
}

qc_binding qc_builder_host_tensor(qc_builder *builder, const qc_tensor *tensor) {
    return carry_in(builder, tensor)->host;
}

void qc_builder_finish(qc_builder *builder) {
    wait_for_writes(builder);
    for (uint32_t i = 0; i < builder->place_count; i++) {
        if (builder->places[i].tensor && !builder->places[i].carried_back) {
            carry_back(builder, &builder->places[i]);
        }
    }
    qc_builder_barrier(builder, QC_ACCESS_TRANSFER_WRITE, QC_ACCESS_HOST_READ);
    qc_job_add_command(builder->job, (qc_command){.kind = QC_COMMAND_SUBMIT});
}
