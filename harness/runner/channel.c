#include "harness/runner/channel.h"

#include "harness/base/base.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define FIRST_CAPACITY 4096
#define MAX_MESSAGE_BYTES (16 << 20)

char *qc_json_line(const json_t *value, size_t *bytes) {
    char *line = qc_allocated(json_dumps(value, JSON_COMPACT));
    *bytes = strlen(line) + 1;
    line[*bytes - 1] = '\n';
    return line;
}

bool qc_channel_send(const qc_channel *channel, const json_t *message) {
    size_t bytes = 0;
    size_t done = 0;
    char *line = qc_json_line(message, &bytes);
    while (done < bytes) {
        ssize_t sent = send(channel->socket, line + done, bytes - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            break;
        }
        done += sent > 0 ? (size_t)sent : 0;
    }
    free(line);
    return done == bytes;
}

qc_reception qc_channel_receive(qc_channel *channel, json_t **message) {
    if (channel->used == channel->capacity) {
        if (channel->used >= MAX_MESSAGE_BYTES) {
            return QC_GARBLED;
        }
        channel->capacity = channel->used ? 2 * channel->used : FIRST_CAPACITY;
        channel->buffer = qc_allocated(realloc(channel->buffer, channel->capacity));
    }
    char *fresh = channel->buffer + channel->used;
    ssize_t got = read(channel->socket, fresh, channel->capacity - channel->used);
    if (got <= 0) {
        return got < 0 && errno == EINTR ? QC_PARTIAL : QC_CLOSED;
    }
    channel->used += (size_t)got;
    if (!memchr(fresh, '\n', (size_t)got)) {
        return QC_PARTIAL;
    }
    *message = json_loadb(channel->buffer, channel->used, 0, NULL);
    channel->used = 0;
    return *message ? QC_RECEIVED : QC_GARBLED;
}

void qc_channel_close(qc_channel *channel) {
    close(channel->socket);
    free(channel->buffer);
    *channel = (qc_channel){.socket = -1};
}
