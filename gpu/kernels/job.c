#include "gpu/kernels/job.h"

#include <stdlib.h>

static void *needed(void *block) {
    if (!block) {
        (void)fputs("qconform: out of memory while planning a job\n", stderr);
        abort();
    }
    return block;
}

/* An array's capacity is its count rounded up to a power of two, so it needs no field. Removing
 * elements in place leaves that true or generous. */
static void *with_room(void *array, uint32_t count, size_t element_bytes) {
    if (count & (count - 1)) {
        return array;
    }
    return needed(reallocarray(array, count ? 2 * (size_t)count : 1, element_bytes));
}

uint32_t qc_job_add_buffer(qc_job *job, qc_job_buffer buffer) {
    job->buffers = with_room(job->buffers, job->buffer_count, sizeof buffer);
    job->buffers[job->buffer_count] = buffer;
    return job->buffer_count++;
}

uint32_t qc_job_add_image(qc_job *job, qc_job_image image) {
    job->images = with_room(job->images, job->image_count, sizeof image);
    job->images[job->image_count] = image;
    return job->image_count++;
}

uint32_t qc_job_add_pipeline(qc_job *job, qc_job_pipeline pipeline) {
    job->pipelines = with_room(job->pipelines, job->pipeline_count, sizeof pipeline);
    job->pipelines[job->pipeline_count] = pipeline;
    return job->pipeline_count++;
}

uint32_t qc_job_add_command(qc_job *job, qc_command command) {
    job->commands = with_room(job->commands, job->command_count, sizeof command);
    job->commands[job->command_count] = command;
    return job->command_count++;
}

void *qc_job_allocate(qc_job *job, size_t bytes) {
    job->owned = with_room(job->owned, job->owned_count, sizeof *job->owned);
    job->owned[job->owned_count] = needed(calloc(bytes ? bytes : 1, 1));
    return job->owned[job->owned_count++];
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
