/* results.json, the three CSV files and bench.json. */
#include "reports/results/bench.h"
#include "reports/results/files.h"
#include "reports/results/table.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

/* Facets' keys and values come back in every record, so each is encoded only once. */
typedef struct encoded {
    char *keys[QC_MAX_FACETS];
    char **values[QC_MAX_FACETS];
} encoded;

static char *encode(const char *text) {
    json_t *string = qc_text_json(text);
    char *dumped = qc_allocated(json_dumps(string, QC_JSON_FLAGS));
    json_decref(string);
    return dumped;
}

static void encode_facets(const qc_results *results, encoded *facets) {
    for (uint32_t key = 0; key < results->keys.count; key++) {
        const qc_dictionary *values = &results->values[key];
        facets->keys[key] = encode(results->keys.texts[key]);
        facets->values[key] = qc_allocate(values->count, sizeof(char *));
        for (uint32_t i = 0; i < values->count; i++) {
            facets->values[key][i] = encode(values->texts[i]);
        }
    }
}

static void free_facets(const qc_results *results, encoded *facets) {
    for (uint32_t key = 0; key < results->keys.count; key++) {
        for (uint32_t i = 0; i < results->values[key].count; i++) {
            free(facets->values[key][i]);
        }
        free(facets->values[key]);
        free(facets->keys[key]);
    }
}

static void write_text(FILE *file, const char *key, const char *text) {
    char *dumped = encode(text);
    fprintf(file, ",\"%s\":%s", key, dumped);
    free(dumped);
}

static void write_optional_members(FILE *file, const qc_results *results, const qc_case *item) {
    if (item->raw != item->status) {
        write_text(file, "raw_status", qc_status_name(item->raw));
    }
    if (item->skip_kind) {
        write_text(file, "skip_kind", qc_dictionary_text(&results->texts, item->skip_kind));
    }
    if (item->must_pass) {
        fputs(",\"must_pass\":true", file);
    }
    if (item->group) {
        fprintf(file, ",\"group\":%d", item->group - 1);
    }
    if (item->before != QC_STATUS_COUNT) {
        write_text(file, "before", qc_status_name(item->before));
    }
    if (item->change) {
        write_text(file, "change", qc_change_name(item->change));
    }
    if (item->median_before > 0) {
        fprintf(file, ",\"median_before\":%g", item->median_before);
    }
}

static bool write_record(FILE *file, const qc_results *results, const qc_case *item,
                         const encoded *facets) {
    fprintf(file, "{\"name\":\"%s\",\"status\":\"%s\",\"seconds\":%.6f", item->name,
            qc_status_name(item->status), item->seconds);
    write_text(file, "reason", qc_case_reason(results, item));
    write_optional_members(file, results, item);
    fputs(",\"facets\":{", file);
    const char *comma = "";
    for (uint32_t key = 0; key < results->keys.count; key++) {
        if (item->facets[key]) {
            fprintf(file, "%s%s:%s", comma, facets->keys[key],
                    facets->values[key][item->facets[key] - 1]);
            comma = ",";
        }
    }
    char *details = qc_spool_get(results->spool, item->details);
    if (!details) {
        return false;
    }
    /* The details' own closing brace ends the record. */
    fputs(*details ? "}," : "}}", file);
    fputs(*details ? details + 1 : "", file);
    free(details);
    return true;
}

/* A line for each member and each case, so that grep and diff are of use. */
static bool write_results_json(FILE *file, const void *content) {
    const qc_results *results = content;
    /* qc_report_clear knows the file by these lines. */
    fprintf(file, "{\n  \"schema\": %d,\n  \"tool\": \"qconform\",\n  \"slug\": \"%s\",\n",
            QC_SCHEMA, qc_string_at(results->header, "slug"));
    const char *key;
    json_t *value;
    json_object_foreach(results->header, key, value) {
        if (strcmp(key, "schema") != 0 && strcmp(key, "tool") != 0 && strcmp(key, "slug") != 0) {
            char *dumped = encode(key);
            fprintf(file, "  %s: ", dumped);
            json_dumpf(value, file, QC_JSON_FLAGS);
            fputs(",\n", file);
            free(dumped);
        }
    }
    fputs("  \"cases\": [", file);
    encoded facets = {0};
    encode_facets(results, &facets);
    bool ok = true;
    for (size_t i = 0; ok && i < results->count; i++) {
        fputs(i ? ",\n    " : "\n    ", file);
        ok = write_record(file, results, &results->cases[i], &facets);
    }
    free_facets(results, &facets);
    fputs("\n  ]\n}\n", file);
    return ok;
}

static bool write_results_csv(FILE *file, const void *content) {
    const qc_results *results = content;
    for (size_t i = 0; i < results->count; i++) {
        const qc_case *item = &results->cases[i];
        fprintf(file, "%s,%s,%.6f\n", item->name, qc_status_name(item->status), item->seconds);
    }
    return true;
}

static bool write_failures_csv(FILE *file, const void *content) {
    const qc_results *results = content;
    for (size_t i = 0; i < results->count; i++) {
        const qc_case *item = &results->cases[i];
        if (!qc_status_expected(item->status)) {
            fprintf(file, "%s,%s\n", item->name, qc_status_name(item->status));
        }
    }
    return true;
}

static bool write_baseline_csv(FILE *file, const void *content) {
    const qc_results *results = content;
    for (size_t i = 0; i < results->count; i++) {
        const qc_case *item = &results->cases[i];
        if (qc_status_in_baseline(item->raw)) {
            fprintf(file, "%s,%s\n", item->name, qc_status_name(item->raw));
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
        const char *slug = qc_string_at(results->header, "slug");
        if (!qc_file_write(folder, slug, "results.json", write_results_json, results, error) ||
            !qc_file_write(folder, slug, "results.csv", write_results_csv, results, error) ||
            !qc_file_write(folder, slug, "failures.csv", write_failures_csv, results, error) ||
            !qc_file_write(folder, slug, "baseline.csv", write_baseline_csv, results, error)) {
            return false;
        }
    }
    json_t *bench = qc_bench_json(report);
    bool ok = !bench || qc_file_write(folder, NULL, "bench.json", write_bench_json, bench, error);
    json_decref(bench);
    return ok;
}
