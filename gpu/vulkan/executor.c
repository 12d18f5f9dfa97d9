#include "gpu/vulkan/executor.h"

#include "gpu/vulkan/clear.h"
#include "gpu/vulkan/names.h"
#include "gpu/vulkan/record.h"
#include "gpu/vulkan/timer.h"
#include "gpu/vulkan/translate.h"
#include "util/clock.h"

#include <string.h>

static bool load(qc_resources *resources, const qc_observer *observer, qc_error *error) {
    observer->enter(observer->user, "pipelines");
    bool ok = qc_resources_build_pipelines(resources, error);
    observer->leave(observer->user);
    if (ok) {
        observer->enter(observer->user, "resize");
        ok =
            qc_resources_allocate(resources, error) &&
            (!resources->device->clears_memory || qc_device_clear_memory(resources->device, error));
        observer->leave(observer->user);
    }
    return ok;
}

static void copy_inputs(const qc_resources *resources, const qc_observer *observer) {
    observer->enter(observer->user, "copy inputs");
    for (uint32_t i = 0; i < resources->job->buffer_count; i++) {
        const qc_job_buffer *buffer = &resources->job->buffers[i];
        if (buffer->source) {
            memcpy(resources->buffers[i].placement.mapped, buffer->source, buffer->bytes);
        }
    }
    observer->leave(observer->user);
}

static void copy_outputs(const qc_resources *resources, const qc_observer *observer) {
    observer->enter(observer->user, "copy outputs");
    for (uint32_t i = 0; i < resources->job->buffer_count; i++) {
        const qc_job_buffer *buffer = &resources->job->buffers[i];
        if (buffer->destination) {
            memcpy(buffer->destination, resources->buffers[i].placement.mapped, buffer->bytes);
        }
    }
    observer->leave(observer->user);
}

/* The device's clock is set against the host's at the moment of the submit. */
static void report_spans(const qc_job *job, uint32_t first, const qc_timer *timer, double submitted,
                         const qc_observer *observer) {
    uint32_t mark = 1;
    for (const qc_command *command = &job->commands[first]; mark < timer->count; command++) {
        if (command->kind == QC_COMMAND_DISPATCH) {
            observer->device_span(observer->user, job->pipelines[command->dispatch.pipeline].module,
                                  submitted + qc_timer_seconds(timer, 0, mark),
                                  qc_timer_seconds(timer, mark, mark + 1));
            mark += 2;
        }
    }
}

/* Returns the index after the submit that ends these commands. */
static uint32_t record_submit(const qc_resources *resources, uint32_t first, qc_timer *timer) {
    const qc_job *job = resources->job;
    if (timer->pool) {
        qc_timer_start(timer);
    }
    qc_label_begin(resources->device->commands, job->name ? job->name : "job");
    uint32_t i = first;
    for (; i < job->command_count && job->commands[i].kind != QC_COMMAND_SUBMIT; i++) {
        const qc_command *command = &job->commands[i];
        const bool dispatches = command->kind == QC_COMMAND_DISPATCH;
        const bool marked = timer->pool && dispatches;
        if (dispatches) {
            qc_label_begin(resources->device->commands,
                           job->pipelines[command->dispatch.pipeline].module);
        }
        if (marked) {
            qc_timer_mark(timer);
        }
        qc_record_command(resources, i);
        if (marked) {
            qc_timer_mark(timer);
        }
        if (dispatches) {
            qc_label_end(resources->device->commands);
        }
    }
    qc_label_end(resources->device->commands);
    return i + 1;
}

static bool run_commands(const qc_resources *resources, const qc_observer *observer,
                         qc_error *error) {
    const qc_job *job = resources->job;
    qc_device *device = resources->device;
    observer->enter(observer->user, "execute");
    const double began = qc_now();
    qc_timer timer = {.device = device};
    bool ok = !observer->tracing || !device->physical.timestamp_bits ||
              qc_timer_open(&timer, 2 * job->command_count + 1, error);
    for (uint32_t first = 0; ok && first < job->command_count;) {
        if (!qc_device_begin(device, error)) {
            ok = false;
            break;
        }
        const uint32_t next = record_submit(resources, first, &timer);
        const double submitted = qc_now() - began;
        ok = qc_device_submit(device, error) && (!timer.pool || qc_timer_read(&timer, error));
        if (ok && timer.pool) {
            report_spans(job, first, &timer, submitted, observer);
        }
        first = next;
    }
    qc_timer_close(&timer);
    observer->leave(observer->user);
    return ok;
}

qc_outcome qc_execute(qc_resources *resources, const qc_observer *observer, qc_error *error) {
    if (!resources->dispatches && !load(resources, observer, error)) {
        return qc_vk_failure();
    }
    copy_inputs(resources, observer);
    if (!run_commands(resources, observer, error)) {
        return qc_vk_failure();
    }
    copy_outputs(resources, observer);
    const qc_outcome outcome = qc_instance_objection(&resources->device->instance, error);
    if (outcome == QC_INVALID) {
        /* The layer sees a pipeline only as it is built: a kept one would pass the next case. */
        qc_resources_free(resources);
        qc_pipeline_cache_trim(&resources->device->pipelines, 0);
    }
    return outcome;
}

/* One run of the timed commands. Barriers at either end give way to the one between runs. */
static void record_timed(const qc_resources *resources, bool another_follows) {
    const qc_job *job = resources->job;
    uint32_t first = job->command_count;
    uint32_t last = 0;
    uint32_t accesses = QC_ACCESS_SHADER_READ | QC_ACCESS_SHADER_WRITE;
    for (uint32_t i = 0; i < job->command_count; i++) {
        const qc_command_kind kind = job->commands[i].kind;
        if (job->commands[i].timed && kind != QC_COMMAND_BARRIER && kind != QC_COMMAND_SUBMIT) {
            first = i < first ? i : first;
            last = i;
            accesses |= kind == QC_COMMAND_DISPATCH ? 0 : QC_ACCESS_DEVICE;
        }
    }
    const qc_barrier between = {accesses, accesses};
    bool fenced = true;
    for (uint32_t i = first; i <= last; i++) {
        const qc_command *command = &job->commands[i];
        const bool orders =
            command->kind == QC_COMMAND_BARRIER || command->kind == QC_COMMAND_SUBMIT;
        if (orders && !fenced) {
            qc_record_barrier(resources->device, between);
            fenced = true;
        } else if (!orders && command->timed) {
            qc_record_command(resources, i);
            fenced = false;
        }
    }
    if (another_follows) {
        qc_record_barrier(resources->device, between);
    }
}

static bool time_runs(const qc_resources *resources, uint32_t runs, qc_timer *timer,
                      double *seconds, qc_error *error) {
    qc_device *device = resources->device;
    if ((device->physical.timestamp_bits && !qc_timer_open(timer, 2, error)) ||
        !qc_device_begin(device, error)) {
        return false;
    }
    qc_record_barrier(device, (qc_barrier){QC_ACCESS_DEVICE, QC_ACCESS_DEVICE});
    if (timer->pool) {
        qc_timer_start(timer);
    }
    for (uint32_t run = 0; run < runs; run++) {
        record_timed(resources, run + 1 < runs);
    }
    if (timer->pool) {
        qc_timer_mark(timer);
    }
    const double submitted = qc_now();
    if (!qc_device_submit(device, error) || (timer->pool && !qc_timer_read(timer, error))) {
        return false;
    }
    *seconds = timer->pool ? qc_timer_seconds(timer, 0, 1) : qc_now() - submitted;
    return true;
}

qc_outcome qc_execute_timed(const qc_resources *resources, uint32_t runs, double *seconds,
                            qc_error *error) {
    if (!resources->buffers) {
        qc_error_set(error, "a job must be executed before it is timed");
        return QC_ERROR;
    }
    qc_timer timer = {.device = resources->device};
    const bool ok = time_runs(resources, runs, &timer, seconds, error);
    qc_timer_close(&timer);
    return ok ? qc_instance_objection(&resources->device->instance, error) : qc_vk_failure();
}
