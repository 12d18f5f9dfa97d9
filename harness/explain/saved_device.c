#include "harness/explain/saved_device.h"

#include "harness/session/results_header.h"
#include "harness/session/targets.h"
#include "reports/results/pairing.h"
#include "reports/results/wording.h"
#include "util/text.h"

#include <stdlib.h>

static void restore_options(qc_saved_device *saved, const qc_header *header,
                            const qc_options *given) {
    qc_options *options = &saved->options;
    *options = *given;
    options->seed = header->seed;
    options->repeat = header->repeat;
    options->validate = header->validate;
    options->compile_only = header->compile_only;
    options->fault = header->fault;
    options->label = header->label;
    options->timeout = given->timeout > 0 ? given->timeout : header->timeout;
    options->backend = given->backend ? given->backend : header->backend_library;
    options->shader_dir = given->shader_dir ? given->shader_dir : header->shader_dir;
    if (given->backend_options.count == 0) {
        options->backend_options = qc_header_list(header->backend_options);
    }
    if (given->drivers.count == 0 && header->manifest) {
        saved->manifests[0] = header->manifest;
        options->drivers = (qc_strings){saved->manifests, 1};
    }
    /* The file's word alone makes us load code, so the user should see which. */
    if (options->backend && !given->backend) {
        qc_note("loading the backend %s, as the run did", options->backend);
    }
    if (saved->manifests[0]) {
        qc_note("loading the driver %s, as the run did", header->manifest);
    }
}

static bool refuse_devices(const qc_session *session, const qc_header *header, qc_error *error) {
    qc_error_set(error,
                 "the run was on %s %s, which is not here. Name it with --driver or --backend, and "
                 "give it the same environment. There is:",
                 header->device->name, qc_or_empty(header->device->driver_version));
    for (size_t i = 0; i < session->target_count; i++) {
        const qc_identity *device = &session->targets[i].identity;
        qc_append(error->text, sizeof error->text, "%s %s %s", i ? ";" : "", device->name,
                  qc_or_empty(device->driver_version));
    }
    return false;
}

bool qc_saved_device_find(qc_saved_device *saved, const qc_header *header, const qc_options *given,
                          qc_error *error) {
    *saved = (qc_saved_device){0};
    restore_options(saved, header, given);
    qc_session *session = &saved->session;
    if (!qc_session_begin(session, &saved->options, error) ||
        !qc_session_find_devices(session, error)) {
        return false;
    }
    const unsigned long index = strtoul(qc_or_empty(header->device_argument), NULL, 10);
    for (size_t i = 0; i < session->target_count; i++) {
        const qc_target *target = &session->targets[i];
        char argument[16];
        const qc_header own = qc_session_header(session, target, argument);
        /* Of two cards that are just alike, the one that the run had. */
        if (!target->death && qc_same_device(&own, header) &&
            (!saved->target || target->index == index)) {
            saved->target = target;
        }
    }
    return saved->target || refuse_devices(session, header, error);
}

void qc_saved_device_close(qc_saved_device *saved) {
    qc_session_end(&saved->session);
}
