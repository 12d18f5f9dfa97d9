/* Reads a large JSON file one value at a time. Jansson parses each value; this only steps over the
 * punctuation between them, so that two million records never form one tree. */
#ifndef QC_REPORTS_RESULTS_FILES_JSON_STREAM_H
#define QC_REPORTS_RESULTS_FILES_JSON_STREAM_H

#include "util/dictionary.h"
#include "util/error.h"
#include "util/json.h"

#define QC_JSON_MAX_VALUE_BYTES (8u << 20)

typedef struct qc_json_stream {
    FILE *file;
    char *window; /* what has been read, with a NUL after it */
    size_t start, end;
    bool at_end; /* of the file: the window holds all that is left */
    /* While this is set the window stays put, and so do pointers into it. Set it only just after
     * qc_json_stream_here, and for QC_JSON_MAX_VALUE_BYTES at most. */
    bool held;
    size_t line; /* from 1 */
    qc_dictionary common_texts;
    json_t *common_values; /* an array: what Jansson made of each of those texts */
} qc_json_stream;

bool qc_json_stream_open(qc_json_stream *stream, const char *path, qc_error *error);
void qc_json_stream_close(qc_json_stream *stream);

/* Steps over blanks, and points at the text that follows. */
const char *qc_json_stream_here(qc_json_stream *stream);

/* The text that has been stepped over ends here. */
const char *qc_json_stream_reached(const qc_json_stream *stream);

/* Steps over the next character that is no blank, if it is this one. EOF asks for the end. */
bool qc_json_stream_accept(qc_json_stream *stream, int character);
bool qc_json_stream_expect(qc_json_stream *stream, int character, qc_error *error);

/* A new reference, or NULL. */
json_t *qc_json_stream_value(qc_json_stream *stream, qc_error *error);

/* The same, for a short value that comes again and again: it is parsed only once. Do not change
 * it. */
json_t *qc_json_stream_common_value(qc_json_stream *stream, qc_error *error);

typedef struct qc_json_key {
    const char *name;
    const char *text;
    size_t size;
} qc_json_key;

/* Reads a member's key and its colon. Gives a new reference that keeps `key->name` alive, or NULL.
 * `key->text` is the key as the file spells it, and is of use only while the stream is held. */
json_t *qc_json_stream_key(qc_json_stream *stream, qc_json_key *key, qc_error *error);

/* A short piece of the file's text, by which a caller knows what it has read before. */
typedef struct qc_json_snippet {
    char text[96];
    size_t size; /* 0 where it would not fit */
} qc_json_snippet;

/* The text from here to the next comma, closing brace or line end, without stepping over it. */
void qc_json_stream_look_ahead(qc_json_stream *stream, qc_json_snippet *snippet);

/* Steps over this text, which has no line end, if it comes next. */
bool qc_json_stream_accept_text(qc_json_stream *stream, const char *text, size_t size);

#endif
