#include "reports/results/status.h"

#include <strings.h>

static const char *const names[QC_STATUS_COUNT + 1] = {
    [QC_STATUS_PASS] = "Pass",
    [QC_STATUS_FAIL] = "Fail",
    [QC_STATUS_SKIP] = "Skip",
    [QC_STATUS_CRASH] = "Crash",
    [QC_STATUS_TIMEOUT] = "Timeout",
    [QC_STATUS_MISSING] = "Missing",
    [QC_STATUS_FLAKE] = "Flake",
    [QC_STATUS_KNOWN_FLAKE] = "KnownFlake",
    [QC_STATUS_EXPECTED_FAIL] = "ExpectedFail",
    [QC_STATUS_UNEXPECTED_PASS] = "UnexpectedImprovement(Pass)",
    [QC_STATUS_UNEXPECTED_SKIP] = "UnexpectedImprovement(Skip)",
    [QC_STATUS_COUNT] = "absent",
};

const char *qc_status_name(qc_status status) {
    return names[status];
}

qc_status qc_status_parse(const char *text) {
    for (qc_status status = 0; text && status < QC_STATUS_COUNT; status++) {
        if (strcasecmp(text, names[status]) == 0) {
            return status;
        }
    }
    return QC_STATUS_COUNT;
}

bool qc_status_expected(qc_status status) {
    return status == QC_STATUS_PASS || status == QC_STATUS_SKIP ||
           status == QC_STATUS_KNOWN_FLAKE || status == QC_STATUS_EXPECTED_FAIL;
}

bool qc_status_failed(qc_status status) {
    return qc_status_in_baseline(status) || status == QC_STATUS_FLAKE;
}

bool qc_status_in_baseline(qc_status status) {
    return status == QC_STATUS_FAIL || status == QC_STATUS_CRASH || status == QC_STATUS_TIMEOUT;
}

bool qc_status_ran(qc_status status) {
    return status == QC_STATUS_PASS || qc_status_failed(status);
}

qc_status qc_status_raw(qc_status status, qc_status recorded) {
    switch (status) {
    case QC_STATUS_EXPECTED_FAIL:
        return qc_status_in_baseline(recorded) ? recorded : QC_STATUS_FAIL;
    case QC_STATUS_KNOWN_FLAKE:
        return qc_status_ran(recorded) ? recorded : QC_STATUS_FLAKE;
    case QC_STATUS_UNEXPECTED_PASS:
        return QC_STATUS_PASS;
    case QC_STATUS_UNEXPECTED_SKIP:
        return QC_STATUS_SKIP;
    default:
        return status;
    }
}
