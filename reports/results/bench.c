#include "reports/results/bench.h"

#include "reports/results/table.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

#define SLOWDOWN_RATIO 1.1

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
