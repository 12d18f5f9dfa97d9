/* A worker's process: starting it, keeping its last output, and ending it. */
#ifndef QC_HARNESS_OS_PROCESS_H
#define QC_HARNESS_OS_PROCESS_H

#include "harness/os/channel.h"
#include "util/error.h"
#include "util/strings.h"

#define QC_OUTPUT_CAPACITY 4096

/* A worker is this program, run as `qconform worker SUPERVISOR-PID`. */
#define QC_WORKER_COMMAND "worker"

/* The supervisor holds this many file descriptors for each worker. */
#define QC_PROCESS_DESCRIPTORS 3

/* Start from zeros. */
typedef struct qc_process {
    int id; /* 0 where none runs */
    qc_channel channel;
    int output_pipe; /* standard output and error; -1 once closed */
    int guard_pipe;  /* when it closes, the kernel kills the worker and its children */
    const void *shared;
    size_t shared_bytes;
    char output[QC_OUTPUT_CAPACITY]; /* the end of it, terminated */
    bool has_new_output;             /* set whenever output arrives */
    /* After qc_processes_wait: */
    bool readable; /* the channel has data, or has closed */
    bool exited;   /* it is dead, though a child of it may keep the channel open */
} qc_process;

/* Once, first in main. Workers are then started the way this program was, through `ld.so` too. */
void qc_processes_prepare(int argc);

/* Adds `ld.so` and its options, if they started this program. Another program needs them too, to
 * find the same driver. */
void qc_process_add_launcher(qc_strings *words);

/* The worker gets `shared_bytes` of zeros to write to, which the supervisor can read. */
bool qc_process_start(qc_process *process, size_t shared_bytes, qc_error *error);

/* Until one of them has news, a signal comes, or the time is up. Takes in their output. */
void qc_processes_wait(qc_process *const *processes, size_t count, double seconds);

/* Takes in the output that is waiting, without blocking. */
void qc_process_read_output(qc_process *process);

typedef enum qc_process_fate {
    QC_PROCESS_SUCCEEDED, /* it exited with code 0 */
    QC_PROCESS_FAILED,    /* another exit code, or the signal of a crash */
    QC_PROCESS_KILLED,    /* by a SIGKILL that was not ours, as when the system is out of memory */
    QC_PROCESS_DISTURBED, /* stopped or ended by a signal from outside */
    QC_PROCESS_HUNG       /* it was still running */
} qc_process_fate;

/* Closes the channel, which asks the worker to leave, and kills it and its children after
 * `grace_seconds`. `how` says what happened, and `shared` gets the last state of that memory. */
qc_process_fate qc_process_end(qc_process *process, double grace_seconds, void *shared,
                               qc_error *how);

/* In a worker: its channel and shared memory. NULL if `supervisor` did not start this process. */
void *qc_process_attach(const char *supervisor, size_t shared_bytes, qc_channel *channel);

#endif
