#ifndef QC_HARNESS_SESSION_RESULTS_HEADER_H
#define QC_HARNESS_SESSION_RESULTS_HEADER_H

#include "harness/session/session.h"
#include "reports/results/results.h"

/* All of a results header that follows from the options and the device. It borrows from both, and
 * from `device_argument`. */
qc_header qc_session_header(const qc_session *session, const qc_target *target,
                            char device_argument[16]);

#endif
