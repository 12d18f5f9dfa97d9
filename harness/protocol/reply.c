#include "harness/protocol/reply.h"

#include "util/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define QUOTED_BYTES 400

qc_reply qc_reply_troubled(qc_trouble trouble, const char *reason) {
    return (qc_reply){.record = qc_record_make(QC_STATUS_MISSING, reason), .trouble = trouble};
}

void qc_reply_add_span(qc_reply *reply, const char *name, double start, double seconds,
                       bool on_device) {
    reply->spans = qc_grow(reply->spans, reply->span_count, sizeof *reply->spans);
    reply->spans[reply->span_count++] = (qc_span){qc_duplicate(name), start, seconds, on_device};
}

void qc_reply_add_device(qc_reply *reply, qc_identity device) {
    reply->devices = qc_grow(reply->devices, reply->device_count, sizeof device);
    reply->devices[reply->device_count++] = device;
}

bool qc_reply_ends_worker(const qc_reply *reply) {
    return qc_record_fatal(&reply->record) || reply->trouble != QC_TROUBLE_NONE;
}

void qc_reply_free(qc_reply *reply) {
    for (size_t i = 0; i < reply->span_count; i++) {
        free(reply->spans[i].name);
    }
    for (size_t i = 0; i < reply->device_count; i++) {
        qc_identity_free(&reply->devices[i]);
    }
    qc_record_free(&reply->record);
    free(reply->spans);
    free(reply->backend_name);
    free(reply->backend_version);
    free(reply->catalogue);
    free(reply->redrawn);
    free(reply->devices);
    qc_strings_free(&reply->libraries);
    qc_strings_free(&reply->drivers);
    *reply = (qc_reply){0};
}

static size_t text_bytes(const char *text) {
    return text ? strlen(text) + 1 : 0;
}

static const char *copy_text(const char *text, char **room) {
    const char *copy = text ? memcpy(*room, text, text_bytes(text)) : NULL;
    *room += text_bytes(text);
    return copy;
}

qc_catalogue *qc_catalogue_copy(const qc_catalogue *catalogue) {
    const size_t count = catalogue->kernel_count;
    size_t bytes = sizeof *catalogue + count * (sizeof(qc_kernel) + sizeof(void *));
    for (size_t i = 0; i < count; i++) {
        const qc_kernel *kernel = catalogue->kernels[i];
        bytes += text_bytes(kernel->name) + text_bytes(kernel->family) + text_bytes(kernel->form) +
                 text_bytes(kernel->pipeline_key);
    }
    qc_catalogue *copy = qc_allocate(1, bytes);
    qc_kernel *kernels = (qc_kernel *)(copy + 1);
    const qc_kernel **pointers = (const qc_kernel **)(kernels + count);
    char *room = (char *)(pointers + count);
    for (size_t i = 0; i < count; i++) {
        qc_kernel *kernel = &kernels[i];
        *kernel = *catalogue->kernels[i];
        kernel->name = copy_text(kernel->name, &room);
        kernel->family = copy_text(kernel->family, &room);
        kernel->form = copy_text(kernel->form, &room);
        kernel->pipeline_key = copy_text(kernel->pipeline_key, &room);
        kernel->user = NULL;
        pointers[i] = kernel;
    }
    *copy = *catalogue;
    copy->kernels = pointers;
    return copy;
}

void qc_record_explain(const qc_record *record, const char *preface, qc_error *text) {
    qc_error_set(text, "%s%s", preface, record->reason ? record->reason : "");
    const char *output = record->output;
    size_t end = output ? strlen(output) : 0;
    while (end > 0 && isspace((unsigned char)output[end - 1])) {
        end--;
    }
    if (end > 0) {
        size_t begin = end > QUOTED_BYTES ? end - QUOTED_BYTES : 0;
        qc_error_set(text, "%s; its last output: %.*s", text->text, (int)(end - begin),
                     output + begin);
    }
    for (char *newline = text->text; (newline = strchr(newline, '\n'));) {
        *newline = ' ';
    }
}
