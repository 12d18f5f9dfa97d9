#include "reports/results/timing.h"

#include "reports/results/memory.h"
#include "reports/results/table.h"

#include <stdlib.h>
#include <string.h>

#define SLOWDOWN_RATIO 1.1

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static double quantile(const double *sorted, size_t count, double share) {
    double place = share * (double)(count - 1);
    size_t below = (size_t)place;
    size_t above = below + 1 < count ? below + 1 : below;
    return sorted[below] + (sorted[above] - sorted[below]) * (place - (double)below);
}

json_t *qc_timing_json(const double *samples, size_t count, double multiply_adds, double bytes,
                       const char *clock) {
    if (!count) {
        return json_null();
    }
    double *sorted = qc_allocate(count, sizeof *sorted);
    memcpy(sorted, samples, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, ascending);
    double median = quantile(sorted, count, 0.5);
    double lower = quantile(sorted, count, 0.25);
    double upper = quantile(sorted, count, 0.75);
    /* A coarse clock may give 0, and JSON has no infinity. */
    double rate = median > 0 ? 1 / median : 0;
    json_t *timing = json_pack(
        "{sf sf sf sf sf sf sI sf sf sf sf ss}", "median_seconds", median, "lower_quartile_seconds",
        lower, "upper_quartile_seconds", upper, "min_seconds", sorted[0], "max_seconds",
        sorted[count - 1], "spread", (upper - lower) * rate, "samples", (json_int_t)count,
        "multiply_adds", multiply_adds, "bytes", bytes, "gmac_per_second",
        multiply_adds * rate / 1e9, "gb_per_second", bytes * rate / 1e9, "clock", clock);
    free(sorted);
    return timing;
}

static double figure(const json_t *timing, const char *key) {
    return json_number_value(json_object_get(timing, key));
}

bool qc_timing_slower(const json_t *now, const json_t *before) {
    double earlier = figure(before, "median_seconds");
    return earlier > 0 && figure(now, "median_seconds") > SLOWDOWN_RATIO * earlier &&
           figure(now, "lower_quartile_seconds") > figure(before, "upper_quartile_seconds");
}

static json_t *timed_case(const qc_results *results, const qc_case *item) {
    json_t *details = qc_case_details(results, item);
    json_t *entry =
        json_pack("{ss ss ss sO* sO*}", "name", item->name, "status", qc_status_name(item->status),
                  "kernel", qc_case_facet(results, item, "kernel"), "chosen_kernel",
                  json_object_get(details, "chosen_kernel"), "description",
                  json_object_get(details, "description"));
    json_object_update(entry, json_object_get(details, "timing"));
    if (item->median_before > 0) {
        json_object_set_new(entry, "median_before", json_real(item->median_before));
        json_object_set_new(entry, "slowdown", json_boolean(item->change == QC_CHANGE_SLOWDOWN));
    }
    json_decref(details);
    return entry;
}

json_t *qc_bench_json(const qc_report *report) {
    static const char *const copied[] = {"slug",  "label",   "device", "backend", "command",
                                         "fault", "started", "notes",  "gate"};
    json_t *devices = json_array();
    size_t timed = 0;
    for (size_t i = 0; i < report->count; i++) {
        const qc_results *results = report->devices[i];
        json_t *device = json_object();
        for (size_t j = 0; j < sizeof copied / sizeof *copied; j++) {
            json_object_set(device, copied[j], qc_results_member(results, copied[j]));
        }
        json_t *cases = json_array();
        for (size_t j = 0; j < results->count; j++) {
            if (results->cases[j].timed) {
                json_array_append_new(cases, timed_case(results, &results->cases[j]));
            }
        }
        timed += json_array_size(cases);
        json_object_set_new(device, "cases", cases);
        json_array_append_new(devices, device);
    }
    if (!timed) {
        json_decref(devices);
        return NULL;
    }
    return json_pack("{si ss so}", "schema", QC_SCHEMA, "tool", "qconform", "devices", devices);
}
