/* The device on which saved results were made, with the options that their run had. */
#ifndef QC_HARNESS_EXPLAIN_SAVED_DEVICE_H
#define QC_HARNESS_EXPLAIN_SAVED_DEVICE_H

#include "harness/session/session.h"
#include "reports/results/header.h"

/* It points into itself, the header and the given options. */
typedef struct qc_saved_device {
    qc_options options;
    const char *manifests[2];
    qc_session session;
    const qc_target *target;
} qc_saved_device;

/* Whatever `given` says of devices and backends takes the place of what the header does. Refuses
 * where none of them is that device with that driver. Close it whatever the outcome. */
bool qc_saved_device_find(qc_saved_device *saved, const qc_header *header, const qc_options *given,
                          qc_error *error);

void qc_saved_device_close(qc_saved_device *saved);

#endif
