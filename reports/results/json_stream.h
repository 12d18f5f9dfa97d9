/* Reads a large JSON file one value at a time. Jansson parses each value; this only steps over the
 * punctuation between them, so that two million records never form one tree. */
#ifndef QC_REPORTS_RESULTS_JSON_STREAM_H
#define QC_REPORTS_RESULTS_JSON_STREAM_H

#include "util/error.h"
#include "util/json.h"
#include "util/text.h"

#define QC_JSON_MAX_VALUE_BYTES (8u << 20)

typedef struct qc_json_stream {
    FILE *file;
    char *window;
    size_t start, end;
    size_t line; /* from 1 */
} qc_json_stream;

bool qc_json_stream_open(qc_json_stream *stream, const char *path, qc_error *error);
void qc_json_stream_close(qc_json_stream *stream);

/* Steps over the next character that is no blank, if it is this one. EOF asks for the end. */
bool qc_json_stream_accept(qc_json_stream *stream, int character);
bool qc_json_stream_expect(qc_json_stream *stream, int character, qc_error *error);

/* A new value, or NULL. */
json_t *qc_json_stream_value(qc_json_stream *stream, qc_error *error);

#endif
