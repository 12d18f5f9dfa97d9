/* What ran, what was skipped and why, and how many cases prove little. */
#include "reports/results/table.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <stdlib.h>

#define MAX_SKIP_REASONS 200

typedef struct outcomes {
    json_int_t passed, failed, skipped, missing;
} outcomes;

static json_t *cover_facet(const qc_results *results, uint32_t key) {
    const qc_dictionary *values = &results->values[key];
    outcomes *sums = qc_allocate(values->count + 1, sizeof *sums);
    for (size_t i = 0; i < results->count; i++) {
        const qc_case *item = &results->cases[i];
        outcomes *sum = &sums[item->facets[key]];
        sum->passed += item->raw == QC_STATUS_PASS;
        sum->failed += qc_status_failed(item->raw);
        sum->skipped += item->raw == QC_STATUS_SKIP;
        sum->missing += item->raw == QC_STATUS_MISSING;
    }
    json_t *covered = json_object();
    for (uint32_t number = 1; number <= values->count; number++) {
        const outcomes *sum = &sums[number];
        json_object_set_new(covered, qc_dictionary_text(values, number),
                            json_pack("{sI sI sI sI}", "passed", sum->passed, "failed", sum->failed,
                                      "skipped", sum->skipped, "missing", sum->missing));
    }
    free(sums);
    return covered;
}

static json_t *list_skips(const qc_results *results) {
    struct {
        json_int_t cases;
        uint32_t kind;
    } *reasons = qc_allocate(results->texts.count + 1, sizeof *reasons);
    json_t *skips = json_array();
    for (size_t i = 0; i < results->count; i++) {
        const qc_case *item = &results->cases[i];
        if (item->raw == QC_STATUS_SKIP) {
            reasons[item->reason].cases++;
            reasons[item->reason].kind = item->skip_kind;
        }
    }
    for (uint32_t number = 0; number <= results->texts.count; number++) {
        if (reasons[number].cases) {
            json_array_append_new(
                skips, json_pack("{ss ss sI}", "kind",
                                 qc_dictionary_text(&results->texts, reasons[number].kind),
                                 "reason", qc_dictionary_text(&results->texts, number), "cases",
                                 reasons[number].cases));
        }
    }
    free(reasons);
    qc_sort_by_cases(skips);
    while (json_array_size(skips) > MAX_SKIP_REASONS) {
        json_array_remove(skips, json_array_size(skips) - 1);
    }
    return skips;
}

void qc_results_find_coverage(qc_results *results) {
    static const char *const keys[] = {"op",          "kernel",   "input_layout", "output_layout",
                                       "group_class", "construct"};
    json_t *facets = json_object();
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        uint32_t number = qc_dictionary_find(&results->keys, keys[i]);
        if (number) {
            json_object_set_new(facets, keys[i], cover_facet(results, number - 1));
        }
    }
    json_int_t weak = 0;
    for (size_t i = 0; i < results->count; i++) {
        weak += results->cases[i].weak;
    }
    json_object_set_new(
        results->header, "coverage",
        json_pack("{so so sI}", "facets", facets, "skips", list_skips(results), "weak", weak));
}
