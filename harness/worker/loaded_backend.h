/* The backend that a worker has loaded, and its device. */
#ifndef QC_HARNESS_WORKER_LOADED_BACKEND_H
#define QC_HARNESS_WORKER_LOADED_BACKEND_H

#include "harness/judge/trial.h"
#include "harness/worker/phases.h"
#include "harness/worker/plugin.h"

/* Start with the phases, and zeros. */
typedef struct qc_loaded {
    qc_phases *phases;
    qc_plugin *plugin;
    qc_subject subject; /* its backend is NULL until the first task */
    bool open;
    bool device_clock; /* the backend times its own runs */
} qc_loaded;

/* Answers a worker's first task. */
qc_reply qc_loaded_begin(qc_loaded *loaded, const qc_task *task);

void qc_loaded_end(qc_loaded *loaded);

/* For an outcome that is not a case's result. */
qc_reply qc_outcome_reply(qc_outcome outcome, const qc_message *message);

#endif
