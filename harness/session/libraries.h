/* Knowing a driver and a backend by their files, since a local rebuild keeps its version strings.
 */
#ifndef QC_HARNESS_SESSION_LIBRARIES_H
#define QC_HARNESS_SESSION_LIBRARIES_H

#include "util/strings.h"

#include <stdint.h>

/* Of the files' contents, whatever their order and their paths. */
uint64_t qc_libraries_hash(const qc_strings *paths);

/* Cheap, and differs once one of the files is written to or replaced. */
uint64_t qc_libraries_stamp(const qc_strings *paths);

#endif
