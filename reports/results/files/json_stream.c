#include "reports/results/files/json_stream.h"

#include "util/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define WINDOW_BYTES (2 * (size_t)QC_JSON_MAX_VALUE_BYTES)
#define MAX_COMMON_VALUES 16384

bool qc_json_stream_open(qc_json_stream *stream, const char *path, qc_error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return qc_error_set(error, "cannot read %s: %s", path, strerror(errno));
    }
    *stream = (qc_json_stream){.file = file,
                               .window = qc_allocated(malloc(WINDOW_BYTES + 1)),
                               .line = 1,
                               .common_values = json_array()};
    return true;
}

void qc_json_stream_close(qc_json_stream *stream) {
    fclose(stream->file);
    free(stream->window);
    qc_dictionary_free(&stream->common_texts);
    json_decref(stream->common_values);
}

/* Keeps room for the largest value ahead. */
static void refill(qc_json_stream *stream) {
    size_t left = stream->end - stream->start;
    if (left < QC_JSON_MAX_VALUE_BYTES && !stream->at_end && !stream->held) {
        memmove(stream->window, stream->window + stream->start, left);
        stream->start = 0;
        stream->end = left + fread(stream->window + left, 1, WINDOW_BYTES - left, stream->file);
        stream->window[stream->end] = 0;
        stream->at_end = stream->end < WINDOW_BYTES;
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

const char *qc_json_stream_reached(const qc_json_stream *stream) {
    return stream->window + stream->start;
}

const char *qc_json_stream_here(qc_json_stream *stream) {
    peek(stream);
    return qc_json_stream_reached(stream);
}

bool qc_json_stream_accept(qc_json_stream *stream, int character) {
    if (peek(stream) != character) {
        return false;
    }
    stream->start += character != EOF;
    return true;
}

/* The window ended where more should have come. */
static bool refuse_end(const qc_json_stream *stream, qc_error *error) {
    if (ferror(stream->file)) {
        return qc_error_set(error, "cannot read");
    }
    if (stream->at_end && stream->start == stream->end) {
        return qc_error_set(error, "the file is cut short");
    }
    return qc_error_set(error, "a value is past the limit of %u MiB",
                        QC_JSON_MAX_VALUE_BYTES >> 20);
}

bool qc_json_stream_expect(qc_json_stream *stream, int character, qc_error *error) {
    if (qc_json_stream_accept(stream, character)) {
        return true;
    }
    if (peek(stream) == EOF) {
        return refuse_end(stream, error);
    }
    return character == EOF ? qc_error_set(error, "text follows the end of the JSON")
                            : qc_error_set(error, "bad JSON: expected '%c'", character);
}

json_t *qc_json_stream_value(qc_json_stream *stream, qc_error *error) {
    const char *text = qc_json_stream_here(stream);
    size_t size = stream->end - stream->start;
    size = size < QC_JSON_MAX_VALUE_BYTES ? size : QC_JSON_MAX_VALUE_BYTES;
    json_error_t where;
    json_t *value = json_loadb(text, size, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &where);
    size_t taken = (size_t)where.position < size ? (size_t)where.position : size;
    for (const char *at = text; (at = memchr(at, '\n', (size_t)(text + taken - at))); at++) {
        stream->line++;
    }
    stream->start += taken;
    if (!value && taken == size) {
        refuse_end(stream, error);
    } else if (!value) {
        qc_error_set(error, "bad JSON: %s", where.text);
    }
    return value;
}

static void copy_until(qc_json_stream *stream, char stop, qc_json_snippet *snippet) {
    const char *text = qc_json_stream_here(stream);
    size_t size = 0;
    for (char next; size < sizeof snippet->text && (next = text[size]) && next != stop &&
                    next != ',' && next != '}' && next != '\n';
         size++) {
        snippet->text[size] = next;
    }
    snippet->size = size < sizeof snippet->text ? size : 0;
    snippet->text[snippet->size] = 0;
}

void qc_json_stream_look_ahead(qc_json_stream *stream, qc_json_snippet *snippet) {
    copy_until(stream, 0, snippet);
}

bool qc_json_stream_accept_text(qc_json_stream *stream, const char *text, size_t size) {
    const char *next = qc_json_stream_here(stream);
    bool found = size <= stream->end - stream->start && memcmp(next, text, size) == 0;
    stream->start += found ? size : 0;
    return found;
}

json_t *qc_json_stream_common_value(qc_json_stream *stream, qc_error *error) {
    qc_json_snippet snippet;
    copy_until(stream, ':', &snippet);
    uint32_t number = qc_dictionary_find(&stream->common_texts, snippet.text);
    if (number) {
        stream->start += snippet.size;
        return json_incref(json_array_get(stream->common_values, number - 1));
    }
    size_t start = stream->start;
    json_t *value = qc_json_stream_value(stream, error);
    /* The snippet stands for the value only if Jansson took just that text. */
    if (value && stream->start - start == snippet.size &&
        stream->common_texts.count < MAX_COMMON_VALUES &&
        json_array_append(stream->common_values, value) == 0) {
        qc_dictionary_add(&stream->common_texts, snippet.text);
    }
    return value;
}

json_t *qc_json_stream_key(qc_json_stream *stream, qc_json_key *key, qc_error *error) {
    key->text = qc_json_stream_here(stream);
    json_t *string = qc_json_stream_common_value(stream, error);
    key->size = (size_t)(qc_json_stream_reached(stream) - key->text);
    key->name = json_string_value(string);
    if (string && (key->name || qc_error_set(error, "bad JSON: expected a key")) &&
        qc_json_stream_expect(stream, ':', error)) {
        return string;
    }
    json_decref(string);
    return NULL;
}
