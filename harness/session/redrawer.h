/* Generating cases for a backend that has `takes`. Only workers load a backend, so one of them
 * redraws each case. */
#ifndef QC_HARNESS_SESSION_REDRAWER_H
#define QC_HARNESS_SESSION_REDRAWER_H

#include "harness/runner/pool.h"

typedef struct qc_redrawer qc_redrawer;

/* Takes over a pool whose opening is QC_ACTION_DESCRIBE. Its worker starts when it is needed. */
qc_redrawer *qc_redrawer_new(const qc_catalogue *catalogue, qc_pool *pool, double timeout);

/* A copy of the catalogue, whose cases are redrawn here. */
const qc_catalogue *qc_redrawer_catalogue(const qc_redrawer *redrawer);

/* After generating: ends the worker. False if it failed to answer, for the lists are then wrong. */
bool qc_redrawer_finish(qc_redrawer *redrawer, qc_error *error);

/* It may be NULL. */
void qc_redrawer_free(qc_redrawer *redrawer);

#endif
