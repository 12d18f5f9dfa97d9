/* Functions that take turns with their caller. Only one runs at a time, so they share its data
 * with no locks. */
#ifndef QC_HARNESS_OS_COROUTINE_H
#define QC_HARNESS_OS_COROUTINE_H

#include <stdbool.h>

typedef struct qc_coroutine qc_coroutine;

/* The body starts at the first resume. NULL where the system has no room for another. A process
 * that the body starts is killed when the body returns. */
qc_coroutine *qc_coroutine_new(void (*body)(void *user), void *user);

/* Runs the body up to its next yield. False once it has returned, which frees the coroutine. */
bool qc_coroutine_resume(qc_coroutine *coroutine);

/* From within the body. */
void qc_coroutine_yield(qc_coroutine *coroutine);

#endif
