#include "reports/results/report.h"

#include "reports/results/verdict.h"
#include "util/memory.h"

#include <stdlib.h>

void qc_report_add(qc_report *report, qc_results *results) {
    qc_results_judge(results);
    report->devices = qc_grow(report->devices, report->count, sizeof(qc_results *));
    report->devices[report->count++] = results;
}

void qc_report_free(qc_report *report) {
    for (size_t i = 0; i < report->count; i++) {
        qc_results_free(report->devices[i]);
    }
    qc_details_release(report->details);
    free(report->devices);
    *report = (qc_report){0};
}

int qc_report_gate(const qc_report *report) {
    size_t passed = 0;
    size_t failed = 0;
    for (size_t i = 0; i < report->count; i++) {
        passed += report->devices[i]->gate.kind == QC_VERDICT_PASSED;
        failed += report->devices[i]->gate.kind == QC_VERDICT_FAILED;
    }
    if (passed + failed == 0) {
        return 2;
    }
    /* One device's passes say nothing of another that ran no case. */
    return passed < report->count;
}
