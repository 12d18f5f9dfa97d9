/* The rules that a plug-in's catalogue must keep. */
#ifndef QC_HARNESS_WORKER_CATALOGUE_H
#define QC_HARNESS_WORKER_CATALOGUE_H

#include "qconform/backend.h"
#include "util/error.h"

/* Refuses what backend.h rules out. Each struct must already have this release's size. */
bool qc_catalogue_check(const qc_catalogue *catalogue, uint32_t interface_version, qc_error *error);

#endif
