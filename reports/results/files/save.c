/* Writes results.json, the three CSV files and bench.json. */
#include "reports/results/files/bench_json.h"
#include "reports/results/files/cases_json.h"
#include "reports/results/files/results_json.h"
#include "reports/results/files/statistics_json.h"
#include "reports/results/record_json.h"
#include "reports/results/report.h"
#include "reports/results/wording.h"
#include "util/files.h"

/* A line for each member. An output folder's files are known as ours by the first three. */
static bool write_results_json(FILE *file, const void *content) {
    const qc_results *results = content;
    json_t *members = qc_results_to_json(results);
    fputs("{\n", file);
    const char *key;
    json_t *value;
    json_object_foreach(members, key, value) {
        json_t *quoted = qc_text_json(key);
        fputs("  ", file);
        json_dumpf(quoted, file, QC_JSON_FLAGS);
        fputs(": ", file);
        json_dumpf(value, file, QC_JSON_FLAGS);
        fputs(",\n", file);
        json_decref(quoted);
    }
    json_decref(members);
    if (results->pipelines.count) {
        fputs("  \"pipelines\": ", file);
        qc_pipelines_write(file, &results->pipelines);
        fputs(",\n", file);
    }
    fputs("  \"cases\": ", file);
    return qc_cases_write(file, &results->table) && fputs("\n}\n", file) != EOF;
}

static bool write_results_csv(FILE *file, const void *content) {
    const qc_table *table = content;
    for (size_t i = 0; i < table->count; i++) {
        const qc_row *row = &table->rows[i];
        QC_PRINT(file, row->name, ",", qc_status_name(row->status), ",",
                 qc_seconds(row->seconds).text, "\n");
    }
    return true;
}

static bool write_failures_csv(FILE *file, const void *content) {
    const qc_table *table = content;
    for (size_t i = 0; i < table->count; i++) {
        const qc_row *row = &table->rows[i];
        if (!qc_status_expected(row->status)) {
            fprintf(file, "%s,%s\n", row->name, qc_status_name(row->status));
        }
    }
    return true;
}

static bool write_baseline_csv(FILE *file, const void *content) {
    const qc_table *table = content;
    for (size_t i = 0; i < table->count; i++) {
        const qc_row *row = &table->rows[i];
        if (qc_status_in_baseline(row->raw)) {
            fprintf(file, "%s,%s\n", row->name, qc_status_name(row->raw));
        }
    }
    return true;
}

static bool write_bench_json(FILE *file, const void *content) {
    return json_dumpf(content, file, JSON_INDENT(2) | JSON_REAL_PRECISION(10)) == 0 &&
           fputc('\n', file) != EOF;
}

bool qc_report_write(const qc_report *report, const char *folder, qc_error *error) {
    for (size_t i = 0; i < report->count; i++) {
        const qc_results *results = report->devices[i];
        const qc_table *table = &results->table;
        const char *slug = results->header.slug;
        if (!qc_file_write(folder, slug, "results.json", write_results_json, results, error) ||
            !qc_file_write(folder, slug, "results.csv", write_results_csv, table, error) ||
            !qc_file_write(folder, slug, "failures.csv", write_failures_csv, table, error) ||
            !qc_file_write(folder, slug, "baseline.csv", write_baseline_csv, table, error)) {
            return false;
        }
    }
    json_t *bench = qc_bench_to_json(report);
    bool ok = !bench || qc_file_write(folder, NULL, "bench.json", write_bench_json, bench, error);
    json_decref(bench);
    return ok;
}
