/* Messages between the supervisor and a worker, one a line. */
#ifndef QC_HARNESS_OS_CHANNEL_H
#define QC_HARNESS_OS_CHANNEL_H

#include <stdbool.h>
#include <stddef.h>

/* Start with the socket and zeros. The two sides take turns, so it never holds two messages. */
typedef struct qc_channel {
    int socket;
    char *buffer;
    size_t used, capacity;
} qc_channel;

typedef enum qc_reception { QC_RECEIVED, QC_PARTIAL, QC_CLOSED, QC_GARBLED } qc_reception;

/* The line ends with its newline. False where the other side is gone. */
bool qc_channel_send(const qc_channel *channel, const char *line);

/* Reads once, and so blocks only if nothing is there. The line is good until the next call. */
qc_reception qc_channel_receive(qc_channel *channel, const char **line);

/* Tells the other side that nothing more will come. */
void qc_channel_finish(const qc_channel *channel);

void qc_channel_close(qc_channel *channel);

#endif
