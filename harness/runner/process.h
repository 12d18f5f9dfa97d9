/* A worker's process: starting it, keeping its last output, and ending it. */
#ifndef QC_HARNESS_RUNNER_PROCESS_H
#define QC_HARNESS_RUNNER_PROCESS_H

#include "harness/base/base.h"
#include "harness/runner/channel.h"
#include "harness/runner/service.h"

#include <sys/types.h>

#define QC_OUTPUT_CAPACITY 4096

typedef struct qc_process {
    pid_t id; /* 0 where none runs */
    qc_channel channel;
    int output_pipe; /* standard output and error; -1 once closed */
    qc_board *board;
    char output[QC_OUTPUT_CAPACITY];    /* the end of it, terminated */
    bool spoke;                         /* set whenever output arrives */
    char last_phase[QC_PHASE_CAPACITY]; /* once ended */
} qc_process;

/* Makes this process, and the workers that it starts from now on, load only that driver. NULL
 * gives back what the user's environment said. */
void qc_process_choose_driver(const char *manifest);

bool qc_process_start(qc_process *process, qc_error *error);

/* Takes in the output that is waiting, without blocking. */
void qc_process_listen(qc_process *process);

/* Closes the channel, which asks the worker to leave, and kills it and its children after
 * `grace_seconds`. True if it left by itself with exit code 0; otherwise `how` says what happened.
 */
bool qc_process_end(qc_process *process, double grace_seconds, qc_error *how);

#endif
