#include "reports/results/report.h"

#include "reports/results/table.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

void qc_report_add(qc_report *report, qc_results *results) {
    report->devices = qc_grow(report->devices, report->count, sizeof(qc_results *));
    report->devices[report->count++] = results;
}

void qc_report_free(qc_report *report) {
    for (size_t i = 0; i < report->count; i++) {
        qc_results_free(report->devices[i]);
    }
    qc_spool_release(report->spool);
    free(report->devices);
    *report = (qc_report){0};
}

int qc_report_gate(const qc_report *report) {
    size_t passed = 0;
    size_t failed = 0;
    for (size_t i = 0; i < report->count; i++) {
        const char *verdict =
            qc_string_at(qc_results_member(report->devices[i], "gate"), "verdict");
        passed += strcmp(verdict, "passed") == 0;
        failed += strcmp(verdict, "failed") == 0;
    }
    if (passed + failed == 0) {
        return 2;
    }
    /* One device's passes say nothing of another that ran no case. */
    return passed < report->count;
}
