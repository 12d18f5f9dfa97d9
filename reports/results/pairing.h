/* Which results are of the same device, by the identity that they recorded. A slug cannot tell: it
 * changes with the other drivers of a run. */
#ifndef QC_REPORTS_RESULTS_PAIRING_H
#define QC_REPORTS_RESULTS_PAIRING_H

#include "reports/results/report.h"

/* Whether the device, the driver's version strings, the backend and the label are all the same. */
bool qc_same_device(const qc_header *a, const qc_header *b);

/* False only where both know their driver's files, and those differ. */
bool qc_same_driver_build(const qc_header *a, const qc_header *b);

/* A new array: for each device of `report`, the index of its partner in `old`, or SIZE_MAX. No
 * device has two partners. Where each run has one device, those two are partners. */
size_t *qc_pair_devices(const qc_report *report, const qc_report *old);

#endif
