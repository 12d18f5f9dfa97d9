#include "harness/worker/service.h"

#include "gpu/builtin/builtin.h"
#include "harness/runner/request.h"
#include "harness/worker/catalogue.h"
#include "harness/worker/dump.h"
#include "harness/worker/plugin.h"
#include "harness/worker/timing.h"
#include "reports/results/record_json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define NO_REASON "the backend did not say"

typedef struct service_state {
    qc_plugin *plugin;
    qc_subject subject;
    bool open;
} service_state;

json_t *qc_bytes_encode(const char *bytes) {
    json_t *value = bytes ? json_array() : json_null();
    for (; bytes && *bytes; bytes++) {
        json_array_append_new(value, json_integer((unsigned char)*bytes));
    }
    return value;
}

char *qc_bytes_decode(const json_t *value) {
    char *bytes = json_is_array(value) ? qc_allocate(json_array_size(value) + 1, 1) : NULL;
    for (size_t i = 0; bytes && i < json_array_size(value); i++) {
        bytes[i] = (char)json_integer_value(json_array_get(value, i));
    }
    return bytes;
}

static json_t *refusal(const char *reason) {
    json_t *record = qc_record_new(QC_STATUS_MISSING, reason);
    json_object_set_new(record, "refused", json_true());
    return record;
}

static json_t *outcome_record(qc_outcome outcome, qc_message *message) {
    if (outcome == QC_OK) {
        return qc_record_new(QC_STATUS_PASS, NULL);
    }
    message->text[sizeof message->text - 1] = '\0';
    const char *reason = message->text[0] ? message->text : NO_REASON;
    if (outcome == QC_REFUSED) {
        return refusal(reason);
    }
    const char *skip_kind = qc_skip_kind_name(qc_skip_kind_of(outcome));
    if (!*skip_kind) {
        return qc_record_new(QC_STATUS_CRASH, reason);
    }
    json_t *record = qc_record_new(QC_STATUS_SKIP, reason);
    qc_member_set(record, "skip_kind", "%s", skip_kind);
    return record;
}

static void add_device(void *devices, const qc_device_info *given) {
    qc_device_info device;
    qc_struct_read(&device, sizeof device, given);
    const char *const texts[][2] = {
        {"name", device.name && *device.name ? device.name : "unnamed device"},
        {"driver_name", device.driver_name},
        {"driver_version", device.driver_version},
        {"driver_info", device.driver_info},
        {"api_version", device.api_version},
        {"type", device.type},
        {"code_hash", device.code_hash},
    };
    json_t *object = json_object();
    for (size_t i = 0; i < QC_COUNT(texts); i++) {
        if (texts[i][1]) {
            qc_member_set(object, texts[i][0], "%.1000s", texts[i][1]);
        }
    }
    json_object_set_new(object, "vendor_id", json_integer(device.vendor_id));
    json_object_set_new(object, "device_id", json_integer(device.device_id));
    json_object_set_new(object, "features", qc_strings_json(device.features));
    if (device.replaced_modules) {
        json_object_set_new(object, "replaced_modules", qc_strings_json(device.replaced_modules));
    }
    json_array_append_new(devices, object);
}

static json_t *describe(const qc_backend *backend) {
    json_t *record = qc_record_new(QC_STATUS_PASS, NULL);
    json_object_set_new(record, "backend",
                        json_pack("{s:o, s:o, s:o}", "name", qc_text_json(backend->name), "version",
                                  qc_text_json(backend->version), "catalogue",
                                  qc_catalogue_to_json(backend->catalogue)));
    return record;
}

static json_t *list(const qc_subject *subject) {
    qc_message message = {0};
    json_t *devices = json_array();
    subject->observer->enter(subject->observer->user, "listing devices");
    qc_outcome outcome = subject->backend->list_devices(add_device, devices, &message);
    subject->observer->leave(subject->observer->user);
    json_t *record = outcome_record(outcome, &message);
    json_object_set_new(record, "devices", devices);
    return record;
}

static json_t *open_device(service_state *self, const json_t *request) {
    qc_subject *subject = &self->subject;
    const json_t *given = json_object_get(request, "options");
    char **options = qc_allocate(json_array_size(given) + 1, sizeof *options);
    for (size_t i = 0; i < json_array_size(given); i++) {
        options[i] = qc_bytes_decode(json_array_get(given, i));
    }
    const qc_open_parameters parameters = {
        .struct_size = sizeof parameters,
        .device_index = (uint32_t)json_integer_value(json_object_get(request, "index")),
        .options = (const char *const *)options,
        .validate = json_is_true(json_object_get(request, "validate")),
        .observer = subject->observer,
    };
    qc_message message = {0};
    json_t *devices = json_array();
    subject->observer->enter(subject->observer->user, "opening the device");
    qc_outcome outcome =
        subject->backend->open(&parameters, add_device, devices, &subject->session, &message);
    subject->observer->leave(subject->observer->user);
    self->open = outcome == QC_OK;

    json_t *record = outcome_record(outcome, &message);
    json_t *device = json_array_get(devices, 0);
    if (self->plugin && device && !qc_member(device, "code_hash")) {
        /* So that --resume and `report` never mix the results of two builds. */
        qc_member_set(device, "code_hash", "%016" PRIx64, qc_plugin_hash(self->plugin));
    }
    json_object_set(record, "device", device);
    json_decref(devices);
    for (char **option = options; *option; option++) {
        free(*option);
    }
    free(options);
    return record;
}

static json_t *begin(service_state *self, const char *task, const json_t *request) {
    const qc_observer *observer = self->subject.observer;
    char *library = qc_bytes_decode(json_object_get(request, "library"));
    self->subject.backend = qc_builtin_backend();
    if (library) {
        qc_error error;
        observer->enter(observer->user, "loading the backend");
        self->plugin = qc_plugin_load(library, &error);
        observer->leave(observer->user);
        free(library);
        if (!self->plugin) {
            return refusal(error.text);
        }
        self->subject.backend = qc_plugin_backend(self->plugin);
    }
    if (strcmp(task, "describe") == 0) {
        return describe(self->subject.backend);
    }
    return strcmp(task, "list") == 0 ? list(&self->subject) : open_device(self, request);
}

static json_t *trial_record(const qc_trial *trial) {
    qc_record typed = qc_trial_record(trial);
    json_t *record = qc_record_to_json(&typed);
    qc_record_free(&typed);
    return record;
}

static void add_parameter(void *object, const qc_parameter *parameter) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < parameter->integer_count; i++) {
        json_array_append_new(list, json_integer(parameter->integers[i]));
    }
    json_object_set_new(
        object, parameter->key,
        parameter->text ? json_string(parameter->text)
        : parameter->integer_count == 0
            ? json_real(parameter->real)
            : json_incref(parameter->integer_count == 1 ? json_array_get(list, 0) : list));
    json_decref(list);
}

/* For a trial that has begun well. */
static json_t *carry_out(qc_trial *trial, const qc_spec *spec, const char *task, const char *folder,
                         const qc_subject *subject, const json_t *request) {
    if (strcmp(task, "export") == 0) {
        qc_message message = {0};
        return outcome_record(qc_trial_export(trial, folder, &message), &message);
    }
    bool passed =
        qc_trial_run(trial, (uint32_t)json_integer_value(json_object_get(request, "repeat")));
    json_t *timing = NULL;
    if (passed && strcmp(task, "bench") == 0) {
        size_t samples = (size_t)json_integer_value(json_object_get(request, "samples"));
        timing = qc_timing_measure(trial, spec, samples, subject->backend->time != NULL);
    }
    qc_error error;
    bool dumping = strcmp(task, "dump") == 0;
    if (dumping && !qc_dump_write(trial, folder, &error)) {
        return refusal(error.text);
    }
    json_t *record = trial_record(trial);
    json_object_set_new(record, "timing", timing);
    if (dumping) {
        json_t *parameters = json_object();
        qc_trial_parameters(trial, add_parameter, parameters);
        json_object_set_new(record, "parameters", parameters);
    }
    return record;
}

static json_t *try_case(const qc_subject *subject, const char *task, const json_t *request) {
    qc_spec spec;
    qc_error error;
    if (!qc_spec_parse(subject->backend->catalogue, qc_member(request, "name"), &spec, &error)) {
        return refusal(error.text);
    }
    uint64_t seed = (uint64_t)json_integer_value(json_object_get(request, "seed"));
    char *folder = qc_bytes_decode(json_object_get(request, "folder"));
    qc_trial *trial = NULL;
    json_t *record = qc_trial_begin(subject, &spec, seed, &trial) == QC_OK
                         ? carry_out(trial, &spec, task, folder, subject, request)
                         : trial_record(trial);
    /* Releasing what a lost device holds may hang or crash, and hide the first cause. The worker
     * is about to be killed anyway, unless it is the supervisor itself. */
    if (qc_trial_outcome(trial) != QC_ERROR || json_is_true(json_object_get(request, "local"))) {
        qc_trial_end(trial);
    }
    free(folder);
    return record;
}

static json_t *answer(void **state, const json_t *request, const qc_observer *observer) {
    const char *task = qc_member(request, "task");
    service_state *self = *state;
    if (self) {
        return try_case(&self->subject, task, request);
    }
    *state = self = qc_allocate(1, sizeof *self);
    self->subject.observer = observer;
    return begin(self, task, request);
}

static void finish(void *state) {
    service_state *self = state;
    if (self && self->open) {
        const qc_observer *observer = self->subject.observer;
        observer->enter(observer->user, "closing the device");
        self->subject.backend->close(self->subject.session);
    }
    qc_plugin_free(self ? self->plugin : NULL);
    free(self);
}

const qc_service qc_worker_service = {.answer = answer, .finish = finish};
