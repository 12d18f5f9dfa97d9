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

void qc_report_add_note(qc_report *report, const char *text) {
    for (size_t i = 0; i < report->count; i++) {
        qc_results_add_note(report->devices[i], text);
        qc_results_judge(report->devices[i]);
    }
}

qc_strings qc_report_lost_devices(const qc_report *report) {
    qc_strings slugs = {0};
    for (size_t i = 0; i < report->count; i++) {
        if (report->devices[i]->against) {
            qc_strings_unite(&slugs, &report->devices[i]->against->lost_devices);
        }
    }
    return slugs;
}

int qc_report_gate(const qc_report *report) {
    size_t passed = 0;
    size_t failed = 0;
    for (size_t i = 0; i < report->count; i++) {
        passed += report->devices[i]->gate.kind == QC_VERDICT_PASSED;
        failed += report->devices[i]->gate.kind == QC_VERDICT_FAILED;
    }
    qc_strings lost = qc_report_lost_devices(report);
    const bool lacks_device = lost.count > 0;
    qc_strings_free(&lost);
    if (lacks_device) {
        return 1;
    }
    if (passed + failed == 0) {
        return 2;
    }
    /* One device's passes say nothing of another that ran no case. */
    return passed < report->count;
}
