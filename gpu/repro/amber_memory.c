#include "gpu/repro/amber_memory.h"

#include "gpu/vulkan/translate.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

/* A script holds its data as text. Most tensors count twice, with their staging buffers. */
#define MAX_MEBIBYTES 32

static qc_amber_object *object_of(const qc_amber_memory *memory, const qc_job *job, bool is_image,
                                  uint32_t index) {
    return &memory->objects[is_image ? job->buffer_count + index : index];
}

qc_amber_object *qc_amber_bound_object(const qc_amber_memory *memory, const qc_job *job,
                                       const qc_binding *binding) {
    return object_of(memory, job, qc_vk_binds_image(binding->kind), binding->resource);
}

static bool list_objects(const qc_job *job, qc_amber_memory *memory, qc_error *reason) {
    memory->count = job->buffer_count + job->image_count;
    memory->objects = qc_allocate(memory->count, sizeof *memory->objects);
    size_t total = 0;
    for (uint32_t i = 0; i < job->buffer_count; i++) {
        if (job->buffers[i].alias_of >= 0) {
            return qc_error_set(reason, "two buffers share their memory");
        }
        memory->objects[i] =
            (qc_amber_object){.name = qc_buffer_name(job, i), .bytes = job->buffers[i].bytes};
        total += job->buffers[i].bytes;
    }
    for (uint32_t i = 0; i < job->image_count; i++) {
        const qc_job_image *image = &job->images[i];
        const size_t texel = image->format == QC_FORMAT_RGBA16F ? 8 : 16;
        const size_t bytes = texel * image->extent[0] * image->extent[1] * image->extent[2];
        *object_of(memory, job, true, i) =
            (qc_amber_object){.name = qc_image_name(job, i), .image = image, .bytes = bytes};
        total += bytes;
    }
    if (total >> 20 >= MAX_MEBIBYTES) {
        return qc_error_set(reason, "its %zu MiB of data are too much for a text", total >> 20);
    }
    for (uint32_t i = 0; i < memory->count; i++) {
        qc_amber_object *object = &memory->objects[i];
        object->start = qc_allocate(object->bytes, 1);
        if (!object->image && job->buffers[i].source) {
            memcpy(object->start, job->buffers[i].source, object->bytes);
        }
    }
    return true;
}

static bool follow_copy(const qc_job *job, const qc_command *command, const qc_amber_memory *memory,
                        qc_error *reason) {
    const qc_copy *copy = &command->copy;
    qc_amber_object *from =
        object_of(memory, job, command->kind == QC_COMMAND_COPY_FROM_IMAGE, copy->from);
    qc_amber_object *to =
        object_of(memory, job, command->kind == QC_COMMAND_COPY_TO_IMAGE, copy->to);
    const uint8_t *source = from->start + copy->from_offset;
    uint8_t *target = to->start + copy->to_offset;
    if (from->is_bound && !from->host && !to->is_bound && copy->bytes == from->bytes) {
        from->host = to;
        from->host_offset = copy->to_offset;
    } else if (!from->is_bound && !to->is_bound) {
        memmove(target, source, copy->bytes);
        /* An image may come home through a second buffer. */
        for (uint32_t i = 0; copy->bytes == from->bytes && i < memory->count; i++) {
            if (memory->objects[i].host == from) {
                memory->objects[i].host = to;
                memory->objects[i].host_offset += copy->to_offset;
            }
        }
    } else if (from->is_bound || to->host || memcmp(target, source, copy->bytes) != 0) {
        return qc_error_set(reason, "it copies between its dispatches, or only part of a result");
    }
    return true;
}

static bool follow_dispatch(const qc_job *job, const qc_dispatch *dispatch,
                            const qc_amber_memory *memory, qc_error *reason) {
    for (uint32_t i = 0; i < dispatch->binding_count; i++) {
        qc_amber_object *object = qc_amber_bound_object(memory, job, &dispatch->bindings[i]);
        for (const qc_amber_object *other = memory->objects;
             other < memory->objects + memory->count; other++) {
            if (object->host || other->host == object) {
                return qc_error_set(reason, "it copies between its dispatches");
            }
        }
        object->is_bound = true;
    }
    return true;
}

static bool place_expectation(const qc_job *job, const qc_expectation *expectation,
                              const qc_amber_memory *memory, qc_error *reason) {
    qc_repro_check check;
    if (!qc_repro_check_of(job, expectation, &check)) {
        return true;
    }
    qc_amber_object *host = &memory->objects[check.buffer], *holder = host;
    for (uint32_t i = 0; i < memory->count; i++) {
        holder = memory->objects[i].host == host ? &memory->objects[i] : holder;
    }
    holder->expectation = expectation;
    return holder->is_bound || memcmp(host->start, expectation->lowest, host->bytes) == 0 ||
           qc_error_set(reason, "no dispatch writes its %s", expectation->label);
}

bool qc_amber_memory_plan(const qc_repro *repro, qc_amber_memory *memory, qc_error *reason) {
    const qc_job *job = repro->job;
    bool ok = list_objects(job, memory, reason);
    for (uint32_t i = 0; ok && i < job->command_count; i++) {
        const qc_command *command = &job->commands[i];
        if (command->kind == QC_COMMAND_DISPATCH) {
            ok = follow_dispatch(job, &command->dispatch, memory, reason);
        } else if (command->kind == QC_COMMAND_COPY_BUFFER ||
                   command->kind == QC_COMMAND_COPY_TO_IMAGE ||
                   command->kind == QC_COMMAND_COPY_FROM_IMAGE) {
            ok = follow_copy(job, command, memory, reason);
        }
    }
    for (const qc_expectation *const *entry = repro->expectations; ok && *entry; entry++) {
        ok = place_expectation(job, *entry, memory, reason);
    }
    return ok;
}

void qc_amber_memory_free(qc_amber_memory *memory) {
    for (uint32_t i = 0; i < memory->count; i++) {
        free(memory->objects[i].start);
    }
    free(memory->objects);
}
