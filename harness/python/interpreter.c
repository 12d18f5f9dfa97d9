#include "harness/python/interpreter.h"

#include "harness/python/sources.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

#define VARIABLE "QCONFORM_PYTHON"

static const char *interpreter_name(void) {
    const char *named = getenv(VARIABLE);
    return named && *named ? named : "python3";
}

/* Takes the value over. If this fails Python is dead, which the next reception shows. */
static void send_value(const qc_python *python, json_t *value) {
    char *line = qc_json_line(value);
    qc_channel_send(&python->child.channel, line);
    free(line);
    json_decref(value);
}

static json_t *receive_value(qc_python *python) {
    const char *line = NULL;
    qc_reception got = QC_PARTIAL;
    while (got == QC_PARTIAL) {
        got = qc_channel_receive(&python->child.channel, &line);
    }
    return got == QC_RECEIVED ? json_loads(line, JSON_ALLOW_NUL, NULL) : NULL;
}

static void observe(const qc_observer *observer, const json_t *event) {
    const char *kind = qc_json_text(event, "event");
    const char *name = qc_json_text(event, "name");
    if (strcmp(kind, "enter") == 0) {
        observer->enter(observer->user, name);
    } else if (strcmp(kind, "leave") == 0) {
        observer->leave(observer->user);
    } else if (strcmp(kind, "device_span") == 0) {
        observer->device_span(observer->user, name, qc_json_number(event, "start_seconds"),
                              qc_json_number(event, "seconds"));
    } else {
        qc_strings features = {0};
        qc_strings_add_json(&features, json_object_get(event, "features"));
        observer->uses_features(observer->user,
                                features.items ? features.items : (const char *const[]){NULL});
        qc_strings_free(&features);
    }
}

static qc_outcome await_outcome(qc_python *python, json_t **result, qc_message *message) {
    json_t *answer = receive_value(python);
    for (; qc_json_text(answer, "event"); answer = receive_value(python)) {
        if (python->observer) {
            observe(python->observer, answer);
        }
        json_decref(answer);
        send_value(python, json_array());
    }
    if (!answer) {
        qc_error how;
        const bool killed = qc_child_end(&python->child, &how);
        qc_message_set(message, "%.300s %.100s", interpreter_name(), how.text);
        python->death = *message;
        return killed ? QC_OUT_OF_MEMORY : QC_ERROR;
    }
    const qc_outcome outcome = (qc_outcome)qc_json_number(answer, "outcome");
    if (outcome != QC_OK) {
        qc_message_set(message, "%s", qc_json_text(answer, "message"));
    } else if (result) {
        *result = json_incref(json_object_get(answer, "result"));
    }
    json_decref(answer);
    return outcome;
}

bool qc_python_start(qc_python *python, const char *module, qc_error *error) {
    /* Unbuffered, so that a crash does not take the last output with it. */
    const char *const words[] = {interpreter_name(), "-u", "-c", qc_python_bootstrap, NULL};
    qc_message message = {0};
    if (qc_child_start(&python->child, words, error)) {
        json_t *sources = json_object();
        for (const qc_python_source *source = qc_python_sources; source->module; source++) {
            qc_json_set_text(sources, source->module, source->text);
        }
        send_value(python, json_pack("[os]", sources, module));
        const qc_outcome outcome = await_outcome(python, NULL, &message);
        if (outcome == QC_OK) {
            return true;
        }
        qc_python_end(python);
        qc_error_set(error, "%s", message.text);
        if (outcome == QC_REFUSED) {
            return false;
        }
    }
    return qc_error_set(
        error, "this needs Python 3.8 or later, as python3 on the PATH or in " VARIABLE " (%s)",
        error->text);
}

qc_outcome qc_python_call(qc_python *python, const char *function, json_t *arguments,
                          json_t **result, qc_message *message) {
    if (!python->child.id) {
        json_decref(arguments);
        *message = python->death;
        return QC_ERROR;
    }
    send_value(python, json_pack("[so]", function, arguments));
    return await_outcome(python, result, message);
}

void qc_python_end(qc_python *python) {
    qc_error ignored;
    if (python->child.id) {
        qc_child_end(&python->child, &ignored);
    }
    python->observer = NULL;
}

json_t *qc_python_path(const char *path) {
    json_t *bytes = json_array();
    for (; *path; path++) {
        json_array_append_new(bytes, json_integer((unsigned char)*path));
    }
    return json_pack("{so}", "$path", bytes);
}
