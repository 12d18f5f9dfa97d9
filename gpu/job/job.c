#include "gpu/job/job.h"

#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

uint32_t qc_job_add_buffer(qc_job *job, qc_job_buffer buffer) {
    job->buffers = qc_grow(job->buffers, job->buffer_count, sizeof buffer);
    job->buffers[job->buffer_count] = buffer;
    return job->buffer_count++;
}

uint32_t qc_job_add_image(qc_job *job, qc_job_image image) {
    job->images = qc_grow(job->images, job->image_count, sizeof image);
    job->images[job->image_count] = image;
    return job->image_count++;
}

uint32_t qc_job_add_pipeline(qc_job *job, qc_job_pipeline pipeline) {
    job->pipelines = qc_grow(job->pipelines, job->pipeline_count, sizeof pipeline);
    job->pipelines[job->pipeline_count] = pipeline;
    return job->pipeline_count++;
}

uint32_t qc_job_add_command(qc_job *job, qc_command command) {
    job->commands = qc_grow(job->commands, job->command_count, sizeof command);
    job->commands[job->command_count] = command;
    return job->command_count++;
}

void *qc_job_allocate(qc_job *job, size_t bytes) {
    job->owned = qc_grow(job->owned, job->owned_count, sizeof *job->owned);
    job->owned[job->owned_count] = qc_allocate(bytes, 1);
    return job->owned[job->owned_count++];
}

void qc_job_set_code(qc_job *job, qc_job_pipeline *pipeline, const uint32_t *code, size_t words) {
    const size_t bytes = words * sizeof *code;
    pipeline->code = memcpy(qc_job_allocate(job, bytes), code, bytes);
    pipeline->code_words = words;
}

uint32_t qc_pipeline_local_size(const qc_job_pipeline *pipeline, uint32_t axis) {
    if (pipeline->local_size[axis]) {
        return pipeline->local_size[axis];
    }
    return axis < pipeline->constant_count ? pipeline->constants[axis] : 1;
}

uint32_t qc_pipeline_constant_bytes(const qc_job_pipeline *pipeline, uint32_t id) {
    if (pipeline->default_constants & QC_BIT(id) ||
        (id > 0 && pipeline->constant_bytes[id - 1] == 8)) {
        return 0;
    }
    return pipeline->constant_bytes[id] ? pipeline->constant_bytes[id] : 4;
}

void qc_job_free(qc_job *job) {
    for (uint32_t i = 0; i < job->owned_count; i++) {
        free(job->owned[i]);
    }
    free(job->owned);
    free(job->buffers);
    free(job->images);
    free(job->pipelines);
    free(job->commands);
    *job = (qc_job){0};
}
