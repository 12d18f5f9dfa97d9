#include "harness/os/channel.h"

#include "util/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define FIRST_CAPACITY 4096
#define MAX_MESSAGE_BYTES (16 << 20)

bool qc_channel_send(const qc_channel *channel, const char *line) {
    for (size_t left = strlen(line); left > 0;) {
        ssize_t sent = send(channel->socket, line, left, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            return false;
        }
        line += sent > 0 ? sent : 0;
        left -= sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

qc_reception qc_channel_receive(qc_channel *channel, const char **line) {
    if (channel->used == channel->capacity) {
        if (channel->used >= MAX_MESSAGE_BYTES) {
            return QC_GARBLED;
        }
        channel->capacity = channel->used ? 2 * channel->used : FIRST_CAPACITY;
        channel->buffer = qc_allocated(realloc(channel->buffer, channel->capacity + 1));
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
    channel->buffer[channel->used] = '\0';
    channel->used = 0;
    *line = channel->buffer;
    return QC_RECEIVED;
}

void qc_channel_finish(const qc_channel *channel) {
    shutdown(channel->socket, SHUT_WR);
}

void qc_channel_close(qc_channel *channel) {
    close(channel->socket);
    free(channel->buffer);
    *channel = (qc_channel){.socket = -1};
}
