/* JSON objects between the supervisor and a worker, one a line. */
#ifndef QC_HARNESS_RUNNER_CHANNEL_H
#define QC_HARNESS_RUNNER_CHANNEL_H

#include <jansson.h>
#include <stdbool.h>

/* What a worker inherits. */
enum { QC_CHANNEL_DESCRIPTOR = 3, QC_BOARD_DESCRIPTOR = 4 };

/* Start with the socket and zeros. The two sides take turns, so it never holds two messages. */
typedef struct qc_channel {
    int socket;
    char *buffer;
    size_t used, capacity;
} qc_channel;

typedef enum qc_reception { QC_RECEIVED, QC_PARTIAL, QC_CLOSED, QC_GARBLED } qc_reception;

/* False where the other side is gone. */
bool qc_channel_send(const qc_channel *channel, const json_t *message);

/* Reads once, and so blocks only if nothing is there. */
qc_reception qc_channel_receive(qc_channel *channel, json_t **message);

void qc_channel_close(qc_channel *channel);

/* A new line of compact JSON with its newline, not terminated. */
char *qc_json_line(const json_t *value, size_t *bytes);

#endif
