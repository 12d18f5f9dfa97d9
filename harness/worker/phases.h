/* Keeps a worker's qc_activity up to date, and times its phases for --trace. */
#ifndef QC_HARNESS_WORKER_PHASES_H
#define QC_HARNESS_WORKER_PHASES_H

#include "harness/protocol/service.h"

typedef struct qc_phases qc_phases;

qc_phases *qc_phases_new(qc_activity *activity);
void qc_phases_free(qc_phases *phases);

/* Through this the backend names parts of our phases. It cannot change the phase itself. */
const qc_observer *qc_phases_observer(qc_phases *phases);

void qc_phases_begin_task(qc_phases *phases, bool trace);

/* Our own phases do not nest. `phases` is a qc_phases. */
void qc_phases_enter(void *phases, qc_phase phase);
void qc_phases_leave(void *phases);

/* Gives the reply its spans and the features that the backend named, and a Crash its phase. */
void qc_phases_end_task(qc_phases *phases, qc_reply *reply);

#endif
