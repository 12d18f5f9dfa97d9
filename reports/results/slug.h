/* The names of devices' folders and baselines. */
#ifndef QC_REPORTS_RESULTS_SLUG_H
#define QC_REPORTS_RESULTS_SLUG_H

#include "reports/results/identity.h"

#define QC_SLUG_CAPACITY 96

typedef struct qc_slug {
    char text[QC_SLUG_CAPACITY]; /* of [a-z0-9.-], and starts with a letter or a digit */
} qc_slug;

/* From the device's name, without brackets and versions: "llvmpipe". */
qc_slug qc_slug_plain(const qc_identity *device);

/* With the driver's version after it: "llvmpipe-22.3.6". */
qc_slug qc_slug_with_version(const qc_identity *device);

/* Distinct slugs for the devices of one run. They are plain, but those that collide get their
 * version, and then their index in this array. */
void qc_slugs_make(const qc_identity *const *devices, size_t count, qc_slug *slugs);

#endif
