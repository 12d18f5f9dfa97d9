/* What became of a case, spelled as Mesa's deqp-runner spells it. */
#ifndef QC_REPORTS_RESULTS_STATUS_H
#define QC_REPORTS_RESULTS_STATUS_H

#include <stdbool.h>

typedef enum qc_status {
    /* Raw: what a run sees. */
    QC_STATUS_PASS,
    QC_STATUS_FAIL,
    QC_STATUS_SKIP,
    QC_STATUS_CRASH,
    QC_STATUS_TIMEOUT,
    QC_STATUS_MISSING,
    QC_STATUS_FLAKE,
    /* What baselines and flakes make of those. */
    QC_STATUS_KNOWN_FLAKE,
    QC_STATUS_EXPECTED_FAIL,
    QC_STATUS_UNEXPECTED_PASS,
    QC_STATUS_UNEXPECTED_SKIP, /* the baseline expects a failure, which a Skip would hide */
    QC_STATUS_COUNT            /* also "no status" */
} qc_status;

const char *qc_status_name(qc_status status);

/* In any letter case. QC_STATUS_COUNT for other text, and for NULL. */
qc_status qc_status_parse(const char *text);

/* Pass, Skip, KnownFlake and ExpectedFail. */
bool qc_status_expected(qc_status status);

/* Of a raw status: Fail, Crash, Timeout and Flake. */
bool qc_status_failed(qc_status status);

/* Fail, Crash and Timeout. */
bool qc_status_in_baseline(qc_status status);

/* Of a raw status: it passed or failed. */
bool qc_status_ran(qc_status status);

/* The raw status behind any status. `recorded` is the one that a file gave, or QC_STATUS_COUNT. */
qc_status qc_status_raw(qc_status status, qc_status recorded);

#endif
