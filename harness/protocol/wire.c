#include "harness/protocol/wire.h"

#include "reports/results/identity_json.h"
#include "reports/results/record_json.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

static char *finish_line(json_t *object) {
    char *line = qc_json_line(object);
    json_decref(object);
    return line;
}

static uint64_t integer_at(const json_t *object, const char *key) {
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

/* ---- Paths and options need not be UTF-8, so such text travels as an array of its bytes ---- */

static json_t *bytes_json(const void *bytes, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(array, json_integer(((const unsigned char *)bytes)[i]));
    }
    return array;
}

static void read_bytes(const json_t *array, void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        ((unsigned char *)bytes)[i] = (unsigned char)json_integer_value(json_array_get(array, i));
    }
}

static json_t *exact_text_json(const char *text) {
    json_t *string = text ? json_string(text) : json_null();
    return string || !text ? string : bytes_json(text, strlen(text));
}

/* Adds the text to the list, and gives that copy; or NULL where there is none. */
static const char *read_exact_text(const json_t *value, qc_strings *list) {
    if (json_is_string(value)) {
        qc_strings_add(list, json_string_value(value));
    } else if (json_is_array(value)) {
        char *text = qc_allocate(json_array_size(value) + 1, 1);
        read_bytes(value, text, json_array_size(value));
        qc_strings_add(list, text);
        free(text);
    } else {
        return NULL;
    }
    return list->items[list->count - 1];
}

static json_t *exact_list_json(const char *const *items) {
    json_t *array = json_array();
    for (; items && *items; items++) {
        json_array_append_new(array, exact_text_json(*items));
    }
    return array;
}

static void read_exact_list(const json_t *array, qc_strings *list) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        read_exact_text(json_array_get(array, i), list);
    }
}

/* ---- Tasks ---- */

char *qc_task_encode(const qc_task *task) {
    return finish_line(
        json_pack("{si sb so sI so sb sb so so so so sI sI sI so}", "action", task->action, "trace",
                  task->trace, "library", exact_text_json(task->library), "device",
                  (json_int_t)task->device_index, "options", exact_list_json(task->options),
                  "validate", task->validate, "compile_only", task->compile_only, "name",
                  exact_text_json(task->name), "program", exact_text_json(task->program), "data",
                  exact_text_json(task->data), "fault", exact_text_json(task->fault), "seed",
                  (json_int_t)task->seed, "repeat", (json_int_t)task->repeat, "samples",
                  (json_int_t)task->samples, "folder", exact_text_json(task->folder)));
}

bool qc_task_decode(const char *line, qc_received_task *received) {
    json_t *object = json_loads(line, 0, NULL);
    *received = (qc_received_task){0};
    if (!object) {
        return false;
    }
    qc_task *task = &received->task;
    task->action = (qc_action)integer_at(object, "action");
    task->trace = json_is_true(json_object_get(object, "trace"));
    task->library = read_exact_text(json_object_get(object, "library"), &received->texts);
    task->device_index = (uint32_t)integer_at(object, "device");
    read_exact_list(json_object_get(object, "options"), &received->options);
    task->options = received->options.items;
    task->validate = json_is_true(json_object_get(object, "validate"));
    task->compile_only = json_is_true(json_object_get(object, "compile_only"));
    task->name = read_exact_text(json_object_get(object, "name"), &received->texts);
    task->program = read_exact_text(json_object_get(object, "program"), &received->texts);
    task->data = read_exact_text(json_object_get(object, "data"), &received->texts);
    task->fault = read_exact_text(json_object_get(object, "fault"), &received->texts);
    task->seed = integer_at(object, "seed");
    task->repeat = (uint32_t)integer_at(object, "repeat");
    task->samples = (uint32_t)integer_at(object, "samples");
    task->folder = read_exact_text(json_object_get(object, "folder"), &received->texts);
    json_decref(object);
    return true;
}

void qc_received_task_free(qc_received_task *received) {
    qc_strings_free(&received->texts);
    qc_strings_free(&received->options);
}

/* ---- A catalogue. A kernel travels as its bytes, so a new member needs no change here ---- */

static json_t *catalogue_json(const qc_catalogue *catalogue) {
    json_t *kernels = json_array();
    for (uint32_t i = 0; i < catalogue->kernel_count; i++) {
        const qc_kernel *kernel = catalogue->kernels[i];
        json_t *object = json_pack("{so}", "bytes", bytes_json(kernel, sizeof *kernel));
        qc_json_set_text(object, "name", kernel->name);
        qc_json_set_text(object, "family", kernel->family);
        qc_json_set_text(object, "form", kernel->form);
        qc_json_set_text(object, "pipeline_key", kernel->pipeline_key);
        json_array_append_new(kernels, object);
    }
    return json_pack("{sI so}", "flags", (json_int_t)catalogue->flags, "kernels", kernels);
}

static qc_catalogue *read_catalogue(const json_t *object) {
    const json_t *list = json_object_get(object, "kernels");
    const size_t count = json_array_size(list);
    qc_kernel *kernels = qc_allocate(count, sizeof *kernels);
    const qc_kernel **pointers = qc_allocate(count, sizeof(void *));
    for (size_t i = 0; i < count; i++) {
        const json_t *stored = json_array_get(list, i);
        read_bytes(json_object_get(stored, "bytes"), &kernels[i], sizeof *kernels);
        kernels[i].name = qc_json_text(stored, "name");
        kernels[i].family = qc_json_text(stored, "family");
        kernels[i].form = qc_json_text(stored, "form");
        kernels[i].pipeline_key = qc_json_text(stored, "pipeline_key");
        pointers[i] = &kernels[i];
    }
    qc_catalogue *catalogue =
        qc_catalogue_copy(&(qc_catalogue){.struct_size = sizeof(qc_catalogue),
                                          .kernels = pointers,
                                          .kernel_count = (uint32_t)count,
                                          .flags = (uint32_t)integer_at(object, "flags")});
    free(pointers);
    free(kernels);
    return catalogue;
}

/* ---- Replies ---- */

static void append_to(json_t *object, const char *key, json_t *value) {
    if (!json_object_get(object, key)) {
        json_object_set_new(object, key, json_array());
    }
    json_array_append_new(json_object_get(object, key), value);
}

char *qc_reply_encode(const qc_reply *reply) {
    json_t *object = json_pack("{so si sI}", "record", qc_record_to_json(&reply->record), "trouble",
                               reply->trouble, "resident", (json_int_t)reply->resident_bytes);
    for (const qc_span *span = reply->spans; span && span < reply->spans + reply->span_count;
         span++) {
        append_to(object, "spans",
                  json_pack("[offb]", qc_text_json(span->name), span->start, span->seconds,
                            span->on_device));
    }
    if (reply->catalogue) {
        qc_json_set_text(object, "backend", reply->backend_name);
        qc_json_set_text(object, "version", reply->backend_version);
        json_object_set_new(object, "catalogue", catalogue_json(reply->catalogue));
        json_object_set_new(object, "interface", json_integer(reply->interface_version));
        json_object_set_new(object, "takes", json_boolean(reply->has_takes));
    }
    qc_json_set_text(object, "redrawn", reply->redrawn);
    if (reply->modules_hash) {
        json_object_set_new(object, "modules", json_integer((json_int_t)reply->modules_hash));
    }
    for (size_t i = 0; i < reply->device_count; i++) {
        append_to(object, "devices", qc_identity_to_json(&reply->devices[i]));
    }
    if (reply->device_count) {
        json_object_set_new(object, "heap", json_integer((json_int_t)reply->heap_bytes));
        json_object_set_new(object, "libraries", exact_list_json(reply->libraries.items));
        json_object_set_new(object, "drivers", exact_list_json(reply->drivers.items));
    }
    return finish_line(object);
}

static void read_spans(const json_t *spans, qc_reply *reply) {
    for (size_t i = 0; i < json_array_size(spans); i++) {
        qc_span span;
        int on_device = 0;
        if (json_unpack(json_array_get(spans, i), "[sFFb]", &span.name, &span.start, &span.seconds,
                        &on_device) == 0) {
            qc_reply_add_span(reply, span.name, span.start, span.seconds, on_device);
        }
    }
}

bool qc_reply_decode(const char *line, qc_reply *reply) {
    json_t *object = json_loads(line, 0, NULL);
    const json_t *catalogue = json_object_get(object, "catalogue");
    const json_t *devices = json_object_get(object, "devices");
    const uint64_t trouble = integer_at(object, "trouble");
    *reply = (qc_reply){.record = qc_record_from_json(json_object_get(object, "record")),
                        .trouble = (qc_trouble)trouble,
                        .resident_bytes = integer_at(object, "resident"),
                        .backend_name = qc_duplicate(qc_json_text(object, "backend")),
                        .backend_version = qc_duplicate(qc_json_text(object, "version")),
                        .catalogue = catalogue ? read_catalogue(catalogue) : NULL,
                        .interface_version = (uint32_t)integer_at(object, "interface"),
                        .has_takes = json_is_true(json_object_get(object, "takes")),
                        .redrawn = qc_duplicate(qc_json_text(object, "redrawn")),
                        .modules_hash = integer_at(object, "modules"),
                        .heap_bytes = integer_at(object, "heap")};
    read_spans(json_object_get(object, "spans"), reply);
    for (size_t i = 0; i < json_array_size(devices); i++) {
        qc_reply_add_device(reply, qc_identity_from_json(json_array_get(devices, i)));
    }
    read_exact_list(json_object_get(object, "libraries"), &reply->libraries);
    read_exact_list(json_object_get(object, "drivers"), &reply->drivers);
    json_decref(object);
    bool valid = reply->record.status != QC_STATUS_COUNT && trouble < QC_TROUBLE_COUNT;
    if (!valid) {
        qc_reply_free(reply);
    }
    return valid;
}
