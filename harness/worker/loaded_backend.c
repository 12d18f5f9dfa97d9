#include "harness/worker/loaded_backend.h"

#include "gpu/builtin/builtin.h"
#include "harness/os/library.h"
#include "harness/worker/isolation.h"
#include "util/memory.h"

#include <inttypes.h>

qc_reply qc_outcome_reply(qc_outcome outcome, const qc_message *message) {
    qc_reply reply = {.record = qc_outcome_record(outcome, message)};
    if (outcome == QC_REFUSED) {
        reply.record.status = QC_STATUS_MISSING;
        reply.trouble = QC_TROUBLE_REFUSED;
    } else if (outcome == QC_OUT_OF_MEMORY) {
        reply.trouble = QC_TROUBLE_MEMORY;
    }
    return reply;
}

static char *bounded(const char *text) {
    return text ? qc_format("%.1000s", text) : NULL;
}

static void add_device(void *user, const qc_device_info *given) {
    qc_reply *found = user;
    qc_device_info device;
    qc_struct_read(&device, sizeof device, given);
    qc_identity identity = {
        .name = bounded(device.name && *device.name ? device.name : "unnamed device"),
        .driver_name = bounded(device.driver_name),
        .driver_version = bounded(device.driver_version),
        .driver_info = bounded(device.driver_info),
        .api_version = bounded(device.api_version),
        .type = bounded(device.type),
        .vendor_id = device.vendor_id,
        .device_id = device.device_id,
        .code_hash = bounded(device.code_hash),
        .subgroup_size = device.subgroup_size,
        .min_subgroup_size = device.min_subgroup_size,
        .max_subgroup_size = device.max_subgroup_size,
    };
    qc_strings_add_all(&identity.features, device.features);
    qc_strings_add_all(&identity.replaced_modules, device.replaced_modules);
    qc_strings_add_all(&identity.accelerated, device.accelerated);
    for (uint32_t i = 0; i < device.heap_count; i++) {
        qc_identity_add_heap(&identity, device.heaps[i].bytes, device.heaps[i].device_local);
    }
    qc_reply_add_device(found, identity);
    found->heap_bytes = device.memory_bytes;
}

static qc_reply with_outcome(qc_reply found, qc_outcome outcome, const qc_message *message) {
    qc_reply reply = qc_outcome_reply(outcome, message);
    found.record = reply.record;
    found.trouble = reply.trouble;
    return found;
}

static qc_reply list_devices(const qc_loaded *loaded) {
    qc_message message = {0};
    qc_reply found = {0};
    qc_phases_enter(loaded->phases, QC_PHASE_LISTING);
    qc_outcome outcome = loaded->subject.backend->list_devices(add_device, &found, &message);
    qc_phases_leave(loaded->phases);
    return with_outcome(found, outcome, &message);
}

static qc_reply open_device(qc_loaded *loaded, const qc_task *task) {
    if (task->compile_only && !loaded->subject.backend->compile) {
        return qc_reply_troubled(
            QC_TROUBLE_REFUSED,
            "this backend cannot build its pipelines without executing them: it has no `compile`");
    }
    const qc_open_parameters parameters = {
        .struct_size = sizeof parameters,
        .device_index = task->device_index,
        .options = task->options ? task->options : (const char *const[]){NULL},
        .validate = task->validate,
        .observer = qc_phases_observer(loaded->phases),
        .compile_only = task->compile_only,
    };
    qc_message message = {0};
    qc_reply found = {0};
    qc_phases_enter(loaded->phases, QC_PHASE_OPENING);
    qc_outcome outcome = loaded->subject.backend->open(&parameters, add_device, &found,
                                                       &loaded->subject.session, &message);
    qc_phases_leave(loaded->phases);
    loaded->open = outcome == QC_OK;
    if (loaded->plugin && found.device_count && !found.devices->code_hash) {
        /* So that --resume and `report` never mix the results of two builds. */
        found.devices->code_hash = qc_format("%016" PRIx64, qc_plugin_hash(loaded->plugin));
    }
    return with_outcome(found, outcome, &message);
}

/* Those that were not there when the first backend came. With --no-fork that is long ago. */
static void find_new_libraries(qc_reply *reply) {
    static qc_strings ours;
    static bool known;
    qc_strings all = {0};
    qc_libraries_list(known ? &all : &ours);
    known = true;
    for (size_t i = 0; reply && i < all.count; i++) {
        const char *path = all.items[i];
        if (!qc_strings_has(&ours, path)) {
            qc_strings_add(&reply->libraries, path);
            if (qc_library_exports(path, "vk_icdGetInstanceProcAddr")) {
                qc_strings_add(&reply->drivers, path);
            }
        }
    }
    qc_strings_free(&all);
}

qc_reply qc_loaded_begin(qc_loaded *loaded, const qc_task *task) {
    find_new_libraries(NULL);
    const qc_backend *backend = qc_builtin_backend();
    if (task->library) {
        qc_error error;
        qc_phases_enter(loaded->phases, QC_PHASE_LOADING);
        loaded->plugin = qc_plugin_load(task->library, &error);
        qc_phases_leave(loaded->phases);
        if (!loaded->plugin) {
            return qc_reply_troubled(QC_TROUBLE_REFUSED, error.text);
        }
        backend = qc_plugin_backend(loaded->plugin);
    }
    loaded->device_clock = backend->time != NULL;
    loaded->subject =
        (qc_subject){.backend = qc_isolate(backend, loaded->plugin ? qc_plugin_kernel : NULL),
                     .user = loaded->phases,
                     .enter = qc_phases_enter,
                     .leave = qc_phases_leave};
    if (task->action == QC_ACTION_DESCRIBE) {
        return (qc_reply){.backend_name = qc_duplicate(backend->name),
                          .backend_version = qc_duplicate(backend->version),
                          .catalogue = qc_catalogue_copy(backend->catalogue),
                          .interface_version = backend->interface_version,
                          .has_takes = backend->takes != NULL};
    }
    if (task->action == QC_ACTION_LIST) {
        return list_devices(loaded);
    }
    qc_reply reply = open_device(loaded, task);
    find_new_libraries(&reply);
    return reply;
}

void qc_loaded_end(qc_loaded *loaded) {
    if (loaded->open) {
        qc_phases_enter(loaded->phases, QC_PHASE_CLOSING);
        loaded->subject.backend->close(loaded->subject.session);
    }
    qc_plugin_free(loaded->plugin);
}
