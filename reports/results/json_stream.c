#include "reports/results/json_stream.h"

#include "util/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define WINDOW_BYTES (2 * (size_t)QC_JSON_MAX_VALUE_BYTES)

bool qc_json_stream_open(qc_json_stream *stream, const char *path, qc_error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return qc_error_set(error, "cannot read %s: %s", path, strerror(errno));
    }
    *stream =
        (qc_json_stream){.file = file, .window = qc_allocated(malloc(WINDOW_BYTES)), .line = 1};
    return true;
}

void qc_json_stream_close(qc_json_stream *stream) {
    fclose(stream->file);
    free(stream->window);
}

/* Keeps room for the largest value ahead. */
static void refill(qc_json_stream *stream) {
    size_t left = stream->end - stream->start;
    if (left < QC_JSON_MAX_VALUE_BYTES && !feof(stream->file) && !ferror(stream->file)) {
        memmove(stream->window, stream->window + stream->start, left);
        stream->start = 0;
        stream->end = left + fread(stream->window + left, 1, WINDOW_BYTES - left, stream->file);
    }
}

static int peek(qc_json_stream *stream) {
    for (;; stream->start++) {
        refill(stream);
        if (stream->start == stream->end) {
            return EOF;
        }
        unsigned char next = (unsigned char)stream->window[stream->start];
        if (next != ' ' && next != '\t' && next != '\r' && next != '\n') {
            return next;
        }
        stream->line += next == '\n';
    }
}

bool qc_json_stream_accept(qc_json_stream *stream, int character) {
    if (peek(stream) != character) {
        return false;
    }
    stream->start += character != EOF;
    return true;
}

bool qc_json_stream_expect(qc_json_stream *stream, int character, qc_error *error) {
    if (qc_json_stream_accept(stream, character)) {
        return true;
    }
    if (peek(stream) == EOF) {
        return qc_error_set(error, ferror(stream->file) ? "cannot read" : "the file is cut short");
    }
    return character == EOF ? qc_error_set(error, "text follows the end of the JSON")
                            : qc_error_set(error, "bad JSON: expected '%c'", character);
}

json_t *qc_json_stream_value(qc_json_stream *stream, qc_error *error) {
    peek(stream);
    const char *text = stream->window + stream->start;
    size_t size = stream->end - stream->start;
    size = size < QC_JSON_MAX_VALUE_BYTES ? size : QC_JSON_MAX_VALUE_BYTES;
    json_error_t where;
    json_t *value = json_loadb(text, size, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &where);
    size_t taken = (size_t)where.position < size ? (size_t)where.position : size;
    for (const char *at = text; (at = memchr(at, '\n', (size_t)(text + taken - at))); at++) {
        stream->line++;
    }
    stream->start += taken;
    if (value) {
        return value;
    }
    if (taken == QC_JSON_MAX_VALUE_BYTES) {
        qc_error_set(error, "a value is past the limit of %u MiB", QC_JSON_MAX_VALUE_BYTES >> 20);
    } else if (json_error_code(&where) == json_error_premature_end_of_input) {
        qc_error_set(error, "the file is cut short");
    } else {
        qc_error_set(error, "bad JSON: %s", where.text);
    }
    return NULL;
}
