/* A driver that does other work than it was given, and writes that land where they must not. */
#include "gpu/faults/faults.h"

#include <string.h>

#define ANY_WRITE (QC_ACCESS_SHADER_WRITE | QC_ACCESS_TRANSFER_WRITE)
#define ANY_COPY (QC_ACCESS_TRANSFER_READ | QC_ACCESS_TRANSFER_WRITE)

/* The next command of that kind after `from`, which may be NULL; or NULL. */
static qc_command *next(qc_job *job, const qc_command *from, qc_command_kind kind) {
    for (size_t index = from ? from - job->commands + 1 : 0; index < job->command_count; index++) {
        if (job->commands[index].kind == kind) {
            return &job->commands[index];
        }
    }
    return NULL;
}

#define FOR_EACH(command, job, kind)                                                               \
    for (qc_command * (command) = next(job, NULL, kind); (command);                                \
         (command) = next(job, command, kind))

static qc_command *last_dispatch(qc_job *job) {
    qc_command *last = NULL;
    FOR_EACH(command, job, QC_COMMAND_DISPATCH) {
        last = command;
    }
    return last;
}

/* A barrier that orders nothing new takes its place, so that no command moves. */
static bool drop(qc_command *command) {
    if (command) {
        *command = (qc_command){.kind = QC_COMMAND_BARRIER,
                                .barrier = {QC_ACCESS_TRANSFER_READ, QC_ACCESS_TRANSFER_READ}};
    }
    return command != NULL;
}

#define TRANSFORM(name)                                                                            \
    static bool name(__attribute__((unused)) const qc_fault *fault,                                \
                     __attribute__((unused)) const qc_problem *problem, qc_job *job)

TRANSFORM(lose_last_workgroup) {
    qc_command *last = last_dispatch(job);
    if (!last || last->dispatch.groups[0] < 3) {
        return false;
    }
    last->dispatch.groups[0]--;
    return true;
}

TRANSFORM(cut_grid) {
    bool altered = false;
    FOR_EACH(command, job, QC_COMMAND_DISPATCH) {
        uint32_t *groups = command->dispatch.groups;
        if ((uint64_t)groups[0] * groups[1] > UINT16_MAX) {
            groups[0] = groups[0] < UINT16_MAX ? groups[0] : UINT16_MAX;
            groups[1] = UINT16_MAX / groups[0];
            altered = true;
        }
    }
    return altered;
}

TRANSFORM(lose_gather) {
    FOR_EACH(command, job, QC_COMMAND_DISPATCH) {
        if (problem->stages[0]->columns &&
            strcmp(job->pipelines[command->dispatch.pipeline].module, "im2col") == 0) {
            return drop(command);
        }
    }
    return false;
}

TRANSFORM(lose_every_dispatch) {
    bool altered = false;
    FOR_EACH(command, job, QC_COMMAND_DISPATCH) {
        altered = drop(command);
    }
    return altered;
}

TRANSFORM(lose_later_submit) {
    const qc_command *first = next(job, NULL, QC_COMMAND_SUBMIT);
    return first && drop(next(job, first, QC_COMMAND_DISPATCH));
}

TRANSFORM(lose_image_copy) {
    return drop(next(job, NULL, QC_COMMAND_COPY_TO_IMAGE));
}

TRANSFORM(drop_dispatch_barriers) {
    bool altered = false;
    FOR_EACH(command, job, QC_COMMAND_BARRIER) {
        const bool between_dispatches = !((command->barrier.before | command->barrier.after) &
                                          (ANY_COPY | QC_ACCESS_HOST_READ));
        if (between_dispatches && next(job, command, QC_COMMAND_DISPATCH)) {
            /* Not drop(): on some drivers any barrier at all makes the dispatches wait. */
            memmove(command, command + 1,
                    (job->commands + --job->command_count - command) * sizeof *command);
            altered = true;
        }
    }
    return altered;
}

/* A pipeline's later dispatches keep the push constants of its first, or with `to` its binding 0.
 */
TRANSFORM(keep_stale_state) {
    bool altered = false;
    FOR_EACH(command, job, QC_COMMAND_DISPATCH) {
        const qc_command *first = next(job, NULL, QC_COMMAND_DISPATCH);
        while (first->dispatch.pipeline != command->dispatch.pipeline) {
            first = next(job, first, QC_COMMAND_DISPATCH);
        }
        qc_dispatch *later = &command->dispatch;
        if (fault->change.to && later->bindings[0].kind == QC_BINDING_UNIFORM_BUFFER &&
            later->bindings[0].resource != first->dispatch.bindings[0].resource) {
            later->bindings[0] = first->dispatch.bindings[0];
            altered = true;
        } else if (!fault->change.to &&
                   memcmp(later->push, first->dispatch.push, sizeof later->push) != 0) {
            memcpy(later->push, first->dispatch.push, sizeof later->push);
            altered = true;
        }
    }
    return altered;
}

/* The last specialization constant of each pipeline keeps its default. */
TRANSFORM(ignore_last_constant) {
    bool altered = false;
    for (uint32_t index = 0; index < job->pipeline_count; index++) {
        qc_job_pipeline *pipeline = &job->pipelines[index];
        if (pipeline->constant_count > 3 && pipeline->shared_bytes == 0) {
            pipeline->constants[--pipeline->constant_count] = 0;
            altered = true;
        }
    }
    return altered;
}

#define JOB(fault_name, text, ...)                                                                 \
    { .name = (fault_name), .description = (text), .transform = __VA_ARGS__ }

const qc_fault qc_job_faults[] = {
    JOB("lost-workgroup", "the last workgroup of a dispatch never runs", lose_last_workgroup),
    JOB("cut-grid", "a dispatch stops after 65,535 workgroups", cut_grid),
    JOB("lost-dispatch", "the im2col dispatch before a GEMM never runs", lose_gather),
    JOB("lost-submit", "the first dispatch of a second submit never runs", lose_later_submit),
    JOB("lost-image-copy", "a copy into an image never lands", lose_image_copy),
    JOB("stale-push-constants", "a pipeline keeps the push constants of its first dispatch",
        keep_stale_state),
    JOB("stale-uniforms", "a pipeline keeps the uniform buffer of its first dispatch",
        keep_stale_state, .change = {0, 1}),
    JOB("constant-ignored", "a specialization constant keeps its default", ignore_last_constant),
    JOB("dispatch-barrier-dropped", "a barrier between two dispatches does nothing",
        drop_dispatch_barriers, .needs_overlap = true),
    {0}};

/* ---- Stray writes ---- */

enum { BEFORE, PAST, FAR_PAST, INSIDE };
enum { OUTPUT, INPUT, WEIGHTS, COLUMNS };

/* The device-local buffer that the tensor's staging buffer is copied to. */
static const qc_copy *upload_of(qc_job *job, const qc_tensor *tensor) {
    FOR_EACH(command, job, QC_COMMAND_COPY_BUFFER) {
        if (job->buffers[command->copy.from].source == (char *)tensor->data - tensor->guard_bytes) {
            return &command->copy;
        }
    }
    return NULL;
}

static void insert(qc_job *job, size_t position, qc_command command) {
    const size_t moved = qc_job_add_command(job, command) - position;
    memmove(&job->commands[position + 1], &job->commands[position], moved * sizeof command);
    job->commands[position] = command;
}

/* One byte of garbage lands in the tensor `from`, at the place `to`, after the last dispatch. */
TRANSFORM(write_astray) {
    const qc_stage *stage = problem->stages[problem->stage_count - 1];
    const qc_tensor *const tensors[] = {stage->output, stage->input, stage->weights,
                                        stage->columns};
    const qc_tensor *tensor = tensors[fault->change.from];
    const qc_copy *upload = tensor && problem->stage_count == 1 ? upload_of(job, tensor) : NULL;
    const qc_command *last = last_dispatch(job);
    if (!upload || !last) {
        return false;
    }
    const size_t end = tensor->guard_bytes + tensor->bytes;
    const size_t offsets[] = {[BEFORE] = tensor->guard_bytes - 1,
                              [PAST] = end,
                              [FAR_PAST] = end + tensor->guard_bytes - 1,
                              [INSIDE] = tensor->guard_bytes + tensor->bytes / 2};
    const qc_copy stray = {
        .from = upload->to, .to = upload->to, .to_offset = offsets[fault->change.to], .bytes = 1};
    const size_t position = last - job->commands + 1;
    insert(job, position, (qc_command){.kind = QC_COMMAND_COPY_BUFFER, .copy = stray});
    insert(job, position,
           (qc_command){.kind = QC_COMMAND_BARRIER, .barrier = {ANY_WRITE, ANY_COPY}});
    return true;
}

#define STRAY(fault_name, text, ...)                                                               \
    JOB(fault_name, text, write_astray, .sort = QC_FAULT_WRITE, .change = {__VA_ARGS__})

const qc_fault qc_write_faults[] = {
    STRAY("write-before", "one byte lands just before the output", OUTPUT, BEFORE),
    STRAY("write-past", "one byte lands just past the output", OUTPUT, PAST),
    STRAY("write-far-past", "one byte lands at the end of the output's guard band", OUTPUT,
          FAR_PAST),
    STRAY("write-past-scratch", "one byte lands past the im2col buffer", COLUMNS, PAST),
    STRAY("write-into-input", "one byte lands in the input", INPUT, INSIDE),
    STRAY("write-into-weights", "one byte lands in the weights", WEIGHTS, INSIDE),
    JOB("write-nothing", "no dispatch runs", lose_every_dispatch, .sort = QC_FAULT_WRITE),
    {0}};
