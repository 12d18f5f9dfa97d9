#include "reports/render/formats.h"
#include "reports/render/render.h"
#include "reports/results/files.h"
#include "reports/results/wording.h"

bool qc_report_publish(const qc_report *report, const char *folder, FILE *terminal,
                       qc_error *error) {
    if (!qc_report_clear(folder, error) || !qc_report_write(report, folder, error)) {
        return false;
    }
    for (size_t i = 0; i < report->count; i++) {
        const qc_results *results = report->devices[i];
        if (!qc_file_write(folder, qc_string_at(results->header, "slug"), "junit.xml",
                           qc_write_junit, results, error)) {
            return false;
        }
    }
    if (!qc_file_write(folder, NULL, "summary.md", qc_write_markdown, report, error) ||
        !qc_file_write(folder, NULL, "index.html", qc_write_html, report, error)) {
        return false;
    }
    if (terminal) {
        qc_print_summary(terminal, report);
        fputs("Report: ", terminal);
        qc_text_print(terminal, folder);
        fputs("/index.html\n", terminal);
    }
    return true;
}
