/* Finding a session's devices. */
#ifndef QC_HARNESS_SESSION_TARGETS_H
#define QC_HARNESS_SESSION_TARGETS_H

#include "harness/session/session.h"

/* Lists each driver in a worker of its own, and applies --device. Refuses to find nothing. */
bool qc_session_find_devices(qc_session *session, qc_error *error);

#endif
