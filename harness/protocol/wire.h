/* Tasks and replies on the channel: one line of JSON each. Both ends are the same program, so the
 * form may change with any release. */
#ifndef QC_HARNESS_PROTOCOL_WIRE_H
#define QC_HARNESS_PROTOCOL_WIRE_H

#include "harness/protocol/reply.h"
#include "harness/protocol/task.h"

/* New lines, with their newlines. */
char *qc_task_encode(const qc_task *task);
char *qc_reply_encode(const qc_reply *reply);

/* A task, with the strings that it borrows. */
typedef struct qc_received_task {
    qc_task task;
    qc_strings texts, options;
} qc_received_task;

/* False for a line that is none, which leaves nothing to free. */
bool qc_task_decode(const char *line, qc_received_task *received);
bool qc_reply_decode(const char *line, qc_reply *reply);

void qc_received_task_free(qc_received_task *received);

#endif
