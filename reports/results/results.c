#include "reports/results/record_json.h"
#include "reports/results/table.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

qc_results *qc_results_from(json_t *header, qc_spool *spool) {
    qc_results *results = qc_allocate(1, sizeof *results);
    results->header = header;
    results->spool = spool;
    return results;
}

qc_results *qc_results_new(const qc_header *header, const qc_expectations *expectations) {
    qc_results *results = qc_results_from(qc_header_json(header), qc_spool_new());
    results->expectations = expectations;
    return results;
}

void qc_results_free(qc_results *results) {
    if (!results) {
        return;
    }
    for (size_t i = 0; i < results->count; i++) {
        free(results->cases[i].name);
    }
    for (size_t i = 0; i < QC_MAX_FACETS; i++) {
        qc_dictionary_free(&results->values[i]);
    }
    qc_dictionary_free(&results->keys);
    qc_dictionary_free(&results->texts);
    qc_dictionary_free(&results->pattern_ids);
    qc_spool_release(results->spool);
    json_decref(results->header);
    free(results->source);
    free(results->cases);
    free(results);
}

qc_case *qc_results_append(qc_results *results, const char *name) {
    results->cases = qc_grow(results->cases, results->count, sizeof(qc_case));
    qc_case *item = &results->cases[results->count++];
    *item = (qc_case){.name = qc_allocated(strdup(name))};
    return item;
}

static void apply_expectations(qc_results *results, qc_case *item) {
    item->status = qc_expectations_apply(results->expectations, item->name, item->raw);
    qc_status baseline = qc_expectations_baseline(results->expectations, item->name);
    if (baseline == QC_STATUS_COUNT || baseline == item->raw || !qc_status_ran(item->raw)) {
        return;
    }
    const char *seen = item->raw == QC_STATUS_PASS ? "passed" : qc_case_reason(results, item);
    char *reason = qc_format("%s (the baseline expects %s)", seen, qc_status_name(baseline));
    item->reason = qc_dictionary_add(&results->texts, reason);
    free(reason);
}

bool qc_results_add(qc_results *results, const qc_record *record, bool must_pass, qc_error *error) {
    json_t *copy = qc_record_to_json(record);
    qc_case *item = qc_record_read(results, copy, error);
    json_decref(copy);
    if (!item) {
        return false;
    }
    item->must_pass = must_pass;
    apply_expectations(results, item);
    return true;
}

void qc_results_add_problem(qc_results *results, const char *text) {
    json_array_append_new(qc_results_member(results, "problems"), qc_text_json(text));
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const qc_case *)a)->name, ((const qc_case *)b)->name);
}

bool qc_results_sort(qc_results *results, qc_error *error) {
    if (results->count) {
        qsort(results->cases, results->count, sizeof(qc_case), by_name);
    }
    for (size_t i = 1; i < results->count; i++) {
        if (by_name(&results->cases[i - 1], &results->cases[i]) == 0) {
            return qc_error_set(error, "%s has two results", results->cases[i].name);
        }
    }
    return qc_spool_flush(results->spool, error);
}

void qc_results_analyse(qc_results *results) {
    qc_results_find_verdicts(results);
    qc_results_find_notes(results);
    qc_results_find_groups(results);
    qc_results_find_coverage(results);
}

bool qc_results_finish(qc_results *results, double wall_seconds, qc_error *error) {
    if (!qc_results_sort(results, error)) {
        return false;
    }
    json_object_set_new(results->header, "wall_seconds", json_real(wall_seconds));
    if (results->expectations) {
        json_object_set_new(results->header, "expectations",
                            qc_expectations_describe(results->expectations));
        results->expectations = NULL;
    }
    qc_results_analyse(results);
    return true;
}

const char *qc_case_facet(const qc_results *results, const qc_case *item, const char *key) {
    uint32_t number = qc_dictionary_find(&results->keys, key);
    return number ? qc_dictionary_text(&results->values[number - 1], item->facets[number - 1]) : "";
}

json_t *qc_case_details(const qc_results *results, const qc_case *item) {
    char *text = qc_spool_get(results->spool, item->details);
    json_t *details = text ? json_loads(text, 0, NULL) : NULL;
    free(text);
    return details;
}
