/* The names of devices' folders and baselines. */
#ifndef QC_REPORTS_RESULTS_SLUG_H
#define QC_REPORTS_RESULTS_SLUG_H

#include "reports/results/identity.h"

#define QC_SLUG_CAPACITY 96

typedef struct qc_slug {
    char text[QC_SLUG_CAPACITY]; /* of [a-z0-9.-], and starts with a letter or a digit */
} qc_slug;

/* Distinct slugs from the devices' `name`, with no version in them. Those that collide get their
 * `driver_version`, and then their index in this array. */
void qc_slugs_make(const qc_identity *const *devices, size_t count, qc_slug *slugs);

#endif
