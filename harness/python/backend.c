#include "harness/python/backend.h"

#include "harness/python/interpreter.h"
#include "harness/python/members.h"
#include "util/memory.h"
#include "util/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* Where each buffer starts in the shared memory. */
#define ALIGNMENT 256

/* A backend's functions get no pointer to the backend, so this cannot be passed along. */
static struct {
    qc_python python;
    json_t *description; /* owns the strings of the next three */
    qc_backend backend;
    qc_catalogue catalogue;
    qc_kernel *kernels;
    const qc_kernel **kernel_pointers;
    json_t *chosen;
    const qc_problem *first, *latest; /* as it was prepared, and as it was last resized */
} loaded;

bool qc_is_python_backend(const char *path) {
    return fnmatch("*.py", path, 0) == 0;
}

static qc_outcome call(const char *function, json_t *arguments, json_t **result,
                       qc_message *message) {
    return qc_python_call(&loaded.python, function, arguments, result, message);
}

/* For a call that has no outcome. It can fail only as one in C does, by ending the process. */
static void call_or_exit(const char *function, json_t **result) {
    qc_message message = {0};
    if (loaded.python.child.id && call(function, json_array(), result, &message) != QC_OK) {
        qc_note("the backend's %s failed: %s", function, message.text);
        /* The report then names the method as the phase of the crash. */
        loaded.python.observer->enter(loaded.python.observer->user, function);
        exit(EXIT_FAILURE);
    }
}

/* ---- Devices ---- */

static qc_outcome report_device(json_t *members, qc_device_found *found, void *user,
                                qc_message *message) {
    qc_device_info device = {.struct_size = sizeof device};
    qc_error error;
    const bool read = qc_members_read(qc_device_members, members, &device, &error);
    if (read) {
        found(user, &device);
    } else {
        qc_message_set(message, "the backend's Device: %.480s", error.text);
    }
    qc_members_free(qc_device_members, &device);
    return read ? QC_OK : QC_REFUSED;
}

/* An exception that belongs to no case leaves the device unusable. */
static qc_outcome outside_cases(qc_outcome outcome) {
    return outcome == QC_INVALID ? QC_ERROR : outcome;
}

static qc_outcome list_devices(qc_device_found *found, void *user, qc_message *message) {
    json_t *devices = NULL;
    qc_outcome outcome = call("list_devices", json_array(), &devices, message);
    for (size_t i = 0; outcome == QC_OK && i < json_array_size(devices); i++) {
        outcome = report_device(json_array_get(devices, i), found, user, message);
    }
    json_decref(devices);
    return outside_cases(outcome);
}

static qc_outcome open_device(const qc_open_parameters *parameters, qc_device_found *found,
                              void *user, void **session, qc_message *message) {
    *session = NULL;
    loaded.python.observer = parameters->observer;
    json_t *options = json_array();
    for (const char *const *option = parameters->options; *option; option++) {
        json_array_append_new(options, qc_python_path(*option));
    }
    json_t *device = NULL;
    qc_outcome outcome = call("open_device",
                              json_pack("[oob]", qc_members_write(qc_opening_members, parameters),
                                        options, parameters->observer->tracing),
                              &device, message);
    outcome = outcome == QC_OK ? report_device(device, found, user, message) : outcome;
    json_decref(device);
    return outside_cases(outcome);
}

static void close_device(void *session) {
    (void)session;
    call_or_exit("close", NULL);
}

/* ---- Problems ---- */

static size_t guarded_bytes(const qc_tensor *tensor) {
    return tensor->bytes + 2 * tensor->guard_bytes;
}

static size_t room_for(const qc_tensor *tensor) {
    return (guarded_bytes(tensor) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

/* Of a tensor's leading guard band in the shared memory. */
static size_t offset_of(uint32_t index) {
    size_t offset = 0;
    while (index-- > 0) {
        offset += room_for(loaded.first->tensors[index]);
    }
    return offset;
}

static bool reserve(size_t bytes, qc_message *message) {
    if (loaded.python.child.id && !qc_child_reserve(&loaded.python.child, bytes)) {
        qc_message_set(message, "there is no memory to share the tensors with Python");
        return false;
    }
    return true;
}

static void copy_buffers(bool to_python) {
    const qc_problem *problem = loaded.latest;
    for (uint32_t i = 0; loaded.python.child.memory && i < problem->tensor_count; i++) {
        const qc_tensor *tensor = problem->tensors[i];
        unsigned char *ours = (unsigned char *)tensor->data - tensor->guard_bytes;
        unsigned char *shared = loaded.python.child.memory + offset_of(i);
        memcpy(to_python ? shared : ours, to_python ? ours : shared, guarded_bytes(tensor));
    }
}

/* Python sees the buffers as they are, and all that it does to them comes back. */
static qc_outcome call_with_buffers(const char *function, json_t *arguments, json_t **result,
                                    qc_message *message) {
    copy_buffers(true);
    const qc_outcome outcome = call(function, arguments, result, message);
    copy_buffers(false);
    return outcome;
}

static json_t *problem_json(const qc_problem *problem, bool with_buffers) {
    json_t *tensors = json_array();
    for (uint32_t i = 0; i < problem->tensor_count; i++) {
        json_t *tensor = qc_members_write(qc_tensor_members, problem->tensors[i]);
        if (with_buffers) {
            json_object_set_new(tensor, "$offset", json_integer((json_int_t)offset_of(i)));
        }
        json_array_append_new(tensors, tensor);
    }
    json_t *stages = json_array();
    for (uint32_t i = 0; i < problem->stage_count; i++) {
        json_t *stage = qc_members_write(qc_stage_members, problem->stages[i]);
        const json_int_t kernel = problem->stages[i]->kernel - loaded.kernels;
        json_object_set_new(stage, "kernel", json_pack("{sI}", "$kernel", kernel));
        json_array_append_new(stages, stage);
    }
    json_t *object = qc_members_write(qc_problem_members, problem);
    json_object_update_new(object, json_pack("{soso}", "tensors", tensors, "stages", stages));
    return object;
}

static bool takes(const qc_problem *problem, qc_message *message) {
    json_t *arguments = json_pack("[o]", problem_json(problem, false));
    /* Whatever else goes wrong here goes wrong again in prepare, and then fails the case. */
    return call("takes", arguments, NULL, message) != QC_SKIP_DECLINED;
}

static qc_outcome prepare(void *session, const qc_problem *problem, void **prepared,
                          qc_message *message) {
    (void)session;
    *prepared = NULL;
    loaded.first = loaded.latest = problem;
    if (!reserve(offset_of(problem->tensor_count), message)) {
        return QC_OUT_OF_MEMORY;
    }
    json_t *arguments =
        json_pack("[ob]", problem_json(problem, true), loaded.python.observer->tracing);
    return call_with_buffers("prepare", arguments, NULL, message);
}

static qc_outcome resize(void *prepared, const qc_problem *problem, qc_message *message) {
    (void)prepared;
    loaded.latest = problem;
    return call_with_buffers("resize", json_pack("[o]", problem_json(problem, true)), NULL,
                             message);
}

static qc_outcome execute(void *prepared, qc_message *message) {
    (void)prepared;
    return call_with_buffers("execute", json_array(), NULL, message);
}

static void release(void *prepared) {
    (void)prepared;
    call_or_exit("release", NULL);
    if (loaded.python.child.id) {
        qc_child_clear(&loaded.python.child);
    }
}

static qc_outcome time_runs(void *prepared, uint32_t runs, double *seconds, qc_message *message) {
    (void)prepared;
    json_t *result = NULL;
    const qc_outcome outcome = call_with_buffers("time", json_pack("[i]", runs), &result, message);
    *seconds = json_number_value(result);
    json_decref(result);
    return outcome;
}

/* Its two arrays go to `offset` in the shared memory. */
static json_t *expectation_json(const qc_expectation *expectation, size_t offset) {
    const size_t room = room_for(expectation->tensor);
    unsigned char *shared = loaded.python.child.memory + offset;
    memcpy(shared, expectation->lowest, guarded_bytes(expectation->tensor));
    memcpy(shared + room, expectation->highest, guarded_bytes(expectation->tensor));
    json_t *gaps = json_array();
    for (size_t i = 0; i < expectation->gap_count; i++) {
        const qc_gap *gap = &expectation->gaps[i];
        json_array_append_new(gaps,
                              json_pack("[Iff]", (json_int_t)gap->element, gap->below, gap->above));
    }
    json_t *object = qc_members_write(qc_expectation_members, expectation);
    json_object_update_new(object, json_pack("{sI sI so}", "lowest", (json_int_t)offset, "highest",
                                             (json_int_t)offset + (json_int_t)room, "gaps", gaps));
    return object;
}

static qc_outcome export_job(void *prepared, const qc_expectation *const *expectations,
                             const char *folder, qc_message *message) {
    (void)prepared;
    json_t *list = json_array();
    for (size_t offset = offset_of(loaded.first->tensor_count); *expectations; expectations++) {
        const size_t end = offset + 2 * room_for((*expectations)->tensor);
        if (!reserve(end, message)) {
            json_decref(list);
            return QC_OUT_OF_MEMORY;
        }
        json_array_append_new(list, expectation_json(*expectations, offset));
        offset = end;
    }
    return call_with_buffers("export_job", json_pack("[oo]", list, qc_python_path(folder)), NULL,
                             message);
}

static const char *chosen_kernel(void *prepared) {
    (void)prepared;
    json_decref(loaded.chosen);
    loaded.chosen = NULL;
    call_or_exit("chosen_kernel", &loaded.chosen);
    return json_string_value(loaded.chosen);
}

/* ---- Loading ---- */

static bool read_kernels(json_t *list, qc_error *error) {
    const size_t count = json_array_size(list);
    loaded.kernels = qc_allocate(count, sizeof(qc_kernel));
    loaded.kernel_pointers = qc_allocate(count, sizeof(void *));
    loaded.catalogue = (qc_catalogue){.struct_size = sizeof(qc_catalogue),
                                      .kernels = loaded.kernel_pointers,
                                      .kernel_count = (uint32_t)count};
    for (size_t i = 0; i < count; i++) {
        json_t *members = json_array_get(list, i);
        loaded.kernels[i].struct_size = sizeof(qc_kernel);
        loaded.kernel_pointers[i] = &loaded.kernels[i];
        qc_error_set(error, "it has no op");
        if (!qc_json_text(members, "op") ||
            !qc_members_read(qc_kernel_members, members, &loaded.kernels[i], error)) {
            return qc_error_set(error, "kernel %zu of its catalogue: %s", i, error->text);
        }
    }
    return true;
}

static bool read_description(json_t *description, qc_error *error) {
    const json_t *has = json_object_get(description, "has");
    loaded.backend = (qc_backend){
        .struct_size = sizeof(qc_backend),
        .interface_version = QC_INTERFACE_VERSION,
        .catalogue = &loaded.catalogue,
        .list_devices = list_devices,
        .open = open_device,
        .close = close_device,
        .prepare = prepare,
        .execute = execute,
        .release = release,
        .time = json_is_true(json_object_get(has, "time")) ? time_runs : NULL,
        .export_job = json_is_true(json_object_get(has, "export_job")) ? export_job : NULL,
        .chosen_kernel = json_is_true(json_object_get(has, "chosen_kernel")) ? chosen_kernel : NULL,
        .takes = json_is_true(json_object_get(has, "takes")) ? takes : NULL,
        .resize = json_is_true(json_object_get(has, "resize")) ? resize : NULL,
    };
    return read_kernels(json_object_get(description, "kernels"), error) &&
           qc_members_read(qc_catalogue_members, json_object_get(description, "catalogue"),
                           &loaded.catalogue, error) &&
           qc_members_read(qc_backend_members, json_object_get(description, "backend"),
                           &loaded.backend, error);
}

const qc_backend *qc_python_backend_load(const char *path, qc_error *error) {
    qc_message message = {0};
    if (qc_python_start(&loaded.python, "qconform.host", error) &&
        (call("load", json_pack("[o]", qc_python_path(path)), &loaded.description, &message) ==
             QC_OK ||
         qc_error_set(error, "%s", message.text)) &&
        read_description(loaded.description, error)) {
        return &loaded.backend;
    }
    qc_python_backend_unload();
    return NULL;
}

void qc_python_backend_unload(void) {
    qc_python_end(&loaded.python);
    json_decref(loaded.description);
    json_decref(loaded.chosen);
    free(loaded.kernels);
    free(loaded.kernel_pointers);
    memset(&loaded, 0, sizeof loaded);
}
