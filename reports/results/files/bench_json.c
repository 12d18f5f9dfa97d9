#include "reports/results/files/bench_json.h"

#include "reports/results/files/cases_json.h"
#include "reports/results/files/results_json.h"
#include "util/memory.h"

static json_t *timed_case(const qc_table *table, const qc_row *row) {
    json_t *details = qc_row_details_json(table, row);
    json_t *entry = json_pack(
        "{ss ss so sO* sO* sO*}", "name", row->name, "status", qc_status_name(row->status),
        "kernel", qc_text_json(qc_row_facet(table, row, "kernel")), "chosen_kernel",
        json_object_get(details, "chosen_kernel"), "description",
        json_object_get(details, "description"), "layer", json_object_get(details, "layer"));
    json_object_update(entry, json_object_get(details, "timing"));
    if (row->median_before > 0) {
        json_object_set_new(entry, "median_before", json_real(row->median_before));
        json_object_set_new(entry, "slowdown", json_boolean(row->change == QC_RUN_CHANGE_SLOWDOWN));
    }
    json_decref(details);
    return entry;
}

static json_t *device_json(const qc_results *results) {
    static const char *const copied[] = {"slug",  "label",   "device", "backend", "command",
                                         "fault", "started", "notes",  "gate"};
    json_t *members = qc_results_to_json(results);
    json_t *device = json_object();
    for (size_t i = 0; i < QC_COUNT(copied); i++) {
        json_object_set(device, copied[i], json_object_get(members, copied[i]));
    }
    json_decref(members);
    json_t *cases = json_array();
    for (size_t i = 0; i < results->table.count; i++) {
        if (results->table.rows[i].timed) {
            json_array_append_new(cases, timed_case(&results->table, &results->table.rows[i]));
        }
    }
    json_object_set_new(device, "cases", cases);
    return device;
}

json_t *qc_bench_to_json(const qc_report *report) {
    json_t *devices = json_array();
    size_t timed = 0;
    for (size_t i = 0; i < report->count; i++) {
        json_t *device = device_json(report->devices[i]);
        timed += json_array_size(json_object_get(device, "cases"));
        json_array_append_new(devices, device);
    }
    if (!timed) {
        json_decref(devices);
        return NULL;
    }
    return json_pack("{si ss so}", "schema", QC_RESULTS_SCHEMA, "tool", "qconform", "devices",
                     devices);
}
