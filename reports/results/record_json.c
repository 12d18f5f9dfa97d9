#include "reports/results/record_json.h"

#include "reports/results/mismatch_json.h"
#include "reports/results/pipelines_json.h"
#include "util/memory.h"

#include <math.h>
#include <string.h>

/* ---- Writing ---- */

json_t *qc_timing_to_json(const qc_timing *timing) {
    return json_pack("{sf sf sf sf sf sf sI sf sf sf sf ss sI}", "median_seconds", timing->median,
                     "lower_quartile_seconds", timing->lower_quartile, "upper_quartile_seconds",
                     timing->upper_quartile, "min_seconds", timing->least, "max_seconds",
                     timing->most, "spread", qc_timing_spread(timing), "samples",
                     (json_int_t)timing->samples, "multiply_adds", timing->multiply_adds, "bytes",
                     timing->bytes, "gmac_per_second",
                     qc_timing_rate(timing, timing->multiply_adds) / 1e9, "gb_per_second",
                     qc_timing_rate(timing, timing->bytes) / 1e9, "clock",
                     timing->device_clock ? "device" : "host", "runs", (json_int_t)timing->runs);
}

static double to_four_places(double share) {
    return round(share * 1e4) / 1e4;
}

static json_t *proof_json(const qc_proof *proof) {
    return json_pack("{sf sf sf so*}", "saturated", to_four_places(proof->saturated), "constant",
                     to_four_places(proof->constant), "two_answers",
                     to_four_places(proof->two_answers), "weak", proof->weak ? json_true() : NULL);
}

static json_t *facets_json(const qc_record *record) {
    json_t *facets = json_object();
    for (size_t i = 0; i < record->facet_count; i++) {
        qc_json_set_text(facets, record->facets[i].key, record->facets[i].value);
    }
    return facets;
}

static json_t *pipelines_json(const qc_pipeline_list *pipelines) {
    json_t *array = json_array();
    for (size_t i = 0; i < pipelines->count; i++) {
        json_array_append_new(array, qc_pipeline_to_json(&pipelines->items[i]));
    }
    return array;
}

json_t *qc_record_to_json(const qc_record *record) {
    json_t *object = json_object();
    qc_json_set_text(object, "name", record->name);
    qc_json_set_text(object, "status", qc_status_name(record->status));
    qc_json_set_text(object, "skip_kind",
                     record->skip_kind ? qc_skip_kind_name(record->skip_kind) : NULL);
    json_object_set_new(object, "seconds", json_real(record->seconds));
    qc_json_set_text(object, "reason", record->reason);
    qc_json_set_text(object, "phase", qc_record_phase(record));
    qc_json_set_text(object, "output", record->output);
    qc_json_set_text(object, "needs_case", record->needs_case);
    qc_json_set_text(object, "chosen_kernel", record->chosen_kernel);
    qc_json_set_text(object, "description", record->description);
    qc_json_set_text(object, "layer", record->layer);
    if (record->since) {
        json_object_set_new(object, "since", json_integer(record->since));
    }
    if (record->facet_count) {
        json_object_set_new(object, "facets", facets_json(record));
    }
    if (record->has_features) {
        json_object_set_new(object, "features", qc_strings_json(record->features.items));
    }
    if (record->has_proof) {
        json_object_set_new(object, "proof", proof_json(&record->proof));
    }
    if (record->mismatch) {
        json_object_set_new(object, "mismatch", qc_mismatch_to_json(record->mismatch));
    }
    if (record->timing) {
        json_object_set_new(object, "timing", qc_timing_to_json(record->timing));
    }
    if (record->pipelines.count) {
        json_object_set_new(object, "pipelines", pipelines_json(&record->pipelines));
    }
    return object;
}

/* ---- Reading ---- */

static qc_timing *read_timing(const json_t *object) {
    const char *clock = qc_json_text(object, "clock");
    const qc_timing timing = {
        .median = qc_json_number(object, "median_seconds"),
        .lower_quartile = qc_json_number(object, "lower_quartile_seconds"),
        .upper_quartile = qc_json_number(object, "upper_quartile_seconds"),
        .least = qc_json_number(object, "min_seconds"),
        .most = qc_json_number(object, "max_seconds"),
        .samples = (size_t)json_integer_value(json_object_get(object, "samples")),
        .runs = (uint32_t)json_integer_value(json_object_get(object, "runs")),
        .multiply_adds = qc_json_number(object, "multiply_adds"),
        .bytes = qc_json_number(object, "bytes"),
        .device_clock = clock && strcmp(clock, "device") == 0,
    };
    return qc_clone(&timing, sizeof timing);
}

/* Files hold one name for a phase. It decides nothing: whose fault a crash was is in the status. */
static void read_phase(qc_record *record, const char *name) {
    for (qc_phase phase = 0; name && phase < QC_PHASE_COUNT; phase++) {
        if (strcmp(name, qc_phase_name(phase)) == 0) {
            record->phase = phase;
            return;
        }
    }
    record->backend_phase = qc_duplicate(name);
}

qc_record qc_record_from_json(const json_t *object) {
    const json_t *proof = json_object_get(object, "proof");
    const json_t *mismatch = json_object_get(object, "mismatch");
    const json_t *timing = json_object_get(object, "timing");
    qc_record record = {
        .name = qc_duplicate(qc_json_text(object, "name")),
        .status = qc_status_parse(qc_json_text(object, "status")),
        .skip_kind = qc_skip_kind_parse(qc_json_text(object, "skip_kind")),
        .seconds = qc_json_number(object, "seconds"),
        .reason = qc_duplicate(qc_json_text(object, "reason")),
        .description = qc_duplicate(qc_json_text(object, "description")),
        .layer = qc_duplicate(qc_json_text(object, "layer")),
        .since = (uint32_t)json_integer_value(json_object_get(object, "since")),
        .output = qc_duplicate(qc_json_text(object, "output")),
        .needs_case = qc_duplicate(qc_json_text(object, "needs_case")),
        .chosen_kernel = qc_duplicate(qc_json_text(object, "chosen_kernel")),
        .has_features = json_is_array(json_object_get(object, "features")),
        .has_proof = json_is_object(proof),
        .proof = {.saturated = qc_json_number(proof, "saturated"),
                  .constant = qc_json_number(proof, "constant"),
                  .two_answers = qc_json_number(proof, "two_answers"),
                  .weak = json_is_true(json_object_get(proof, "weak"))},
        .mismatch = json_is_object(mismatch) ? qc_mismatch_from_json(mismatch) : NULL,
        .timing = json_is_object(timing) ? read_timing(timing) : NULL,
    };
    qc_strings_add_json(&record.features, json_object_get(object, "features"));
    read_phase(&record, qc_json_text(object, "phase"));
    const json_t *pipelines = json_object_get(object, "pipelines");
    for (size_t i = 0; i < json_array_size(pipelines); i++) {
        qc_pipeline_list_add_json(&record.pipelines, json_array_get(pipelines, i));
    }
    json_t *facets = json_object_get(object, "facets");
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach(facets, key, value) {
        if (json_is_string(value)) {
            qc_record_add_facet(&record, key, json_string_value(value));
        }
    }
    return record;
}
