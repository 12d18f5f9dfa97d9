#include "harness/output/publish.h"

#include "reports/render/render.h"
#include "util/memory.h"

#include <stdlib.h>

bool qc_publish_check(const qc_output *output, const char *slug, bool timed, qc_error *error) {
    static const char *const of_a_device[] = {"results.json", "results.csv", "failures.csv",
                                              "baseline.csv", "junit.xml"};
    bool good = qc_output_check(output, "index.html", error) &&
                qc_output_check(output, "summary.md", error) &&
                (!timed || qc_output_check(output, "bench.json", error));
    for (size_t i = 0; good && i < QC_COUNT(of_a_device); i++) {
        char *name = qc_format("%s/%s", slug, of_a_device[i]);
        good = qc_output_check(output, name, error);
        free(name);
    }
    return good;
}

bool qc_publish_load_reference(qc_output *output, const char *path, qc_report *old,
                               qc_error *error) {
    char *resolved = qc_output_resolve_reference(output, path, error);
    bool loaded = resolved && qc_report_load(old, resolved, error);
    free(resolved);
    return loaded;
}

bool qc_publish(qc_output *output, qc_report *report, qc_publication how, qc_error *error) {
    const char *staging = qc_output_stage(output, error);
    if (!staging || !qc_report_write_all(report, staging, qc_output_folder(output), error) ||
        !qc_output_check_staged(output, error) ||
        (how.ended_early && !qc_output_keep_inputs(output, error)) ||
        (how.failed && !qc_output_keep_reference(output, error)) ||
        !qc_output_commit(output, error)) {
        return false;
    }
    qc_report_print(report, qc_output_folder(output), stdout);
    return true;
}
