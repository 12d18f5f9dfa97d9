#include "harness/session/results_header.h"

/* Whether the target's manifest, or with none the environment, leads to other devices too. */
static bool has_siblings(const qc_session *session, const qc_target *target) {
    bool chosen = session->target_count < session->listed_count;
    for (size_t i = 0; i < session->target_count; i++) {
        chosen = chosen || session->targets[i].index > 0;
    }
    return chosen && !target->death;
}

qc_header qc_session_header(const qc_session *session, const qc_target *target,
                            char device_argument[16]) {
    const qc_options *options = session->options;
    (void)snprintf(device_argument, 16, "%u", target->index);
    /* Commands that rerun a case name the driver wherever there was a choice. */
    const bool choice = options->drivers.count || session->listed_count > 1;
    return (qc_header){
        .release = QC_VERSION,
        .command = options->command_line,
        .seed = options->seed,
        .shard_index = options->shard.index,
        .shard_count = options->shard.count,
        .label = options->label,
        .backend_name = session->backend_name,
        .backend_version = session->backend_version,
        .backend_library = options->backend,
        .backend_options = options->backend_options.items,
        .fault = options->fault,
        .shader_dir = options->shader_dir,
        .manifest = choice ? target->manifest : NULL,
        .device_argument = has_siblings(session, target) ? device_argument : NULL,
        .repeat = (uint32_t)options->repeat,
        .timeout = options->timeout,
        .validate = options->validate,
        .compile_only = options->compile_only,
        .slug = target->slug.text,
        .device = &target->identity,
    };
}
