/* What a worker does: the only code that loads a backend or a driver.
 *
 * Each message has a "task". A worker's first is one of these, with "library" for a plug-in:
 *
 *     describe                              -> "backend" {name, version, catalogue}
 *     list                                  -> "devices" []
 *     open {index, options [], validate}    -> "device"
 *
 * After `open` come cases, each with "name", "seed" and "repeat":
 *
 *     run                                   -> the case's record
 *     bench {samples}                       -> that, with "timing" if it passed
 *     dump {folder}                         -> that, with "parameters"; writes the tensors
 *     export {folder}                       -> writes the reproducer, and runs nothing
 *
 * Every answer has a "status", and unless that is Pass a "reason". One with "refused" tells of a
 * mistake of the user's. */
#ifndef QC_HARNESS_WORKER_SERVICE_H
#define QC_HARNESS_WORKER_SERVICE_H

#include "harness/runner/service.h"

extern const qc_service qc_worker_service;

/* Paths and options need not be UTF-8, so messages carry them in this form. Both give new values;
 * NULL and null stand for each other. */
json_t *qc_bytes_encode(const char *bytes);
char *qc_bytes_decode(const json_t *value);

#endif
