/* Building and running a reproducer, to see whether it shows the fault that qconform saw. */
#ifndef QC_HARNESS_SESSION_REPRODUCER_RUN_H
#define QC_HARNESS_SESSION_REPRODUCER_RUN_H

#include "harness/session/session.h"

#define QC_REPRODUCER_SOURCE "repro.c"

typedef struct qc_reproducer_run {
    char *sentence; /* what came of it; the caller frees it */
    bool compiles;  /* it ran, and the driver compiled its shaders without a fault */
} qc_reproducer_run;

/* For a folder that the built-in backend exported. It blocks for as long as the C compiler and the
 * reproducer take, which for a hang is the whole timeout. */
qc_reproducer_run qc_reproducer_try(const qc_session *session, const qc_target *target,
                                    const qc_record *failure, const char *folder);

#endif
