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

static qc_binding add_device_buffer(qc_job *job, const char *label, qc_binding_kind kind,
                                    size_t bytes) {
    qc_job_buffer buffer = {.label = label, .bytes = bytes, .alias_of = -1};
    return (qc_binding){.kind = kind, .resource = qc_job_add_buffer(job, buffer), .bytes = bytes};
}

qc_binding qc_builder_upload(qc_builder *builder, const char *label, qc_binding_kind kind,
                             const void *data, size_t bytes) {
    qc_job *job = builder->job;
    uint32_t source =
        add_source(job, label, memcpy(qc_job_allocate(job, bytes), data, bytes), bytes);
    qc_binding binding = add_device_buffer(job, label, kind, bytes);
    qc_builder_copy(builder, QC_COMMAND_COPY_BUFFER,
                    (qc_copy){.from = source, .to = binding.resource, .bytes = bytes});
    return binding;
}

qc_binding qc_builder_scratch(qc_builder *builder, const char *label, size_t bytes) {
    size_t block = bytes < POISON_BLOCK_BYTES ? bytes : POISON_BLOCK_BYTES;
    uint32_t poison = add_poison(builder->job, block);
    qc_binding binding = add_device_buffer(builder->job, label, QC_BINDING_STORAGE_BUFFER, bytes);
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
