/* The words that several reports share. Each function gives a new string. */
#ifndef QC_REPORTS_RENDER_DESCRIBE_H
#define QC_REPORTS_RENDER_DESCRIBE_H

#include "reports/render/gate_order.h"
#include "reports/results/report.h"

/* "llvmpipe (LLVM 15.0.6, 256 bits), llvmpipe 22.3.6 [label]" */
char *qc_describe_device(const qc_header *header);

/* "1,190 Pass, 13 Skip" */
char *qc_describe_counts(const qc_results *results);

/* "Fail", or against an earlier run "Fail (regression, was Pass)". */
char *qc_describe_status(const qc_row *row);

/* "old/gpu/results.json (driver 22.3.6, label, started 2026-01-31 12:00 UTC)" */
char *qc_describe_earlier_run(const qc_earlier_run *earlier);

/* A sentence on the earlier run's devices that this run lacks, or NULL where there is none. */
char *qc_describe_lost_devices(const qc_report *report);

/* "fails the gate", "3 of them fail the gate" or "does not fail the gate" */
char *qc_describe_gate_share(const qc_ranked_group *ranked);

#endif
