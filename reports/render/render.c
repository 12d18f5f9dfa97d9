#include "reports/render/render.h"

#include "reports/render/html.h"
#include "reports/render/junit.h"
#include "reports/render/markdown.h"
#include "reports/triage/groups.h"
#include "util/files.h"

bool qc_report_write_all(qc_report *report, const char *folder, const char *destination,
                         qc_error *error) {
    for (size_t i = 0; i < report->count; i++) {
        qc_groups_find(report->devices[i]);
    }
    if (!qc_report_write(report, folder, error)) {
        return false;
    }
    for (size_t i = 0; i < report->count; i++) {
        const qc_results *results = report->devices[i];
        if (!qc_file_write(folder, results->header.slug, "junit.xml", qc_write_junit, results,
                           error)) {
            return false;
        }
    }
    return qc_file_write(folder, NULL, "summary.md", qc_write_markdown, report, error) &&
           qc_file_write(folder, NULL, "index.html", qc_write_html, &(qc_page){report, destination},
                         error);
}
