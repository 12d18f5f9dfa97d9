/* A plug-in's catalogue as data, so that the supervisor need not load the plug-in. */
#ifndef QC_HARNESS_WORKER_CATALOGUE_H
#define QC_HARNESS_WORKER_CATALOGUE_H

#include "harness/base/base.h"
#include "qconform/backend.h"

/* Refuses what backend.h rules out. Each struct must already have this release's size. */
bool qc_catalogue_check(const qc_catalogue *catalogue, uint32_t interface_version, qc_error *error);

json_t *qc_catalogue_to_json(const qc_catalogue *catalogue);

/* One block to free, whose strings stay in the JSON. */
qc_catalogue *qc_catalogue_from_json(const json_t *json);

#endif
