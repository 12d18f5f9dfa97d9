/* Another program that this one starts, talks to and shares memory with. */
#ifndef QC_HARNESS_OS_CHILD_H
#define QC_HARNESS_OS_CHILD_H

#include "harness/os/channel.h"
#include "util/error.h"

typedef struct qc_child {
    int id; /* 0 where none runs */
    qc_channel channel;
    int memory_file;
    unsigned char *memory;
    size_t memory_bytes;
} qc_child;

/* Looks for the first word on the PATH. The child has the channel as its descriptor 3, and a file
 * to map as 4. It keeps our standard streams and our process group, and so dies with a worker. */
bool qc_child_start(qc_child *child, const char *const *words, qc_error *error);

/* Makes the memory at least that large. It may move, and keeps its content. */
bool qc_child_reserve(qc_child *child, size_t bytes);

/* Gives the memory's pages back to the system. It then reads as zeros. */
void qc_child_clear(const qc_child *child);

/* Closes the channel, which asks the child to leave, and waits until it has. `how` says what it did
 * then, as in "exited with code 1". True if SIGKILL ended it, as when memory runs out. */
bool qc_child_end(qc_child *child, qc_error *how);

#endif
