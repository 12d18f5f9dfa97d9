#include "reports/results/mismatch_json.h"

#include "util/memory.h"

#include <math.h>
#include <stdlib.h>

/* ---- Writing ---- */

static json_t *value_json(double value, bool floats) {
    if (!isfinite(value)) {
        const char *infinity = value < 0 ? "-inf" : "inf";
        return json_string(isnan(value) ? "nan" : infinity);
    }
    return floats ? json_real(value) : json_integer((json_int_t)value);
}

static json_t *counts_json(const uint64_t *counts, size_t length) {
    json_t *array = json_array();
    for (size_t i = 0; i < length; i++) {
        json_array_append_new(array, json_integer((json_int_t)counts[i]));
    }
    return array;
}

static json_t *position_json(const uint32_t at[4]) {
    return counts_json((const uint64_t[]){at[0], at[1], at[2], at[3]}, 4);
}

static json_t *values_json(const qc_wrong_values *values, uint64_t wrong) {
    json_t *first = json_array();
    for (const qc_wrong_element *each = values->first; each < values->first + values->first_count;
         each++) {
        json_array_append_new(first, json_pack("{so so so so}", "at", position_json(each->at), "lo",
                                               value_json(each->lowest, values->floats), "hi",
                                               value_json(each->highest, values->floats), "actual",
                                               value_json(each->actual, values->floats)));
    }
    json_t *histogram = json_array();
    for (size_t i = 0; i < values->bin_count; i++) {
        const qc_error_bin *bin = &values->histogram[i];
        json_array_append_new(histogram, json_pack("{so sI}", "label", qc_text_json(bin->label),
                                                   "count", (json_int_t)bin->count));
    }
    json_t *map =
        json_pack("{si si so}", "rows", values->rows, "columns", values->columns, "counts",
                  counts_json(values->map, (size_t)values->rows * values->columns));
    json_t *channels = json_pack("{si so}", "per_bin", values->channels_per_bin, "counts",
                                 counts_json(values->channels, values->channel_bin_count));
    return json_pack("{so sI sI so so so so so}", "shape", position_json(values->shape), "elements",
                     (json_int_t)values->elements, "wrong", (json_int_t)wrong, "largest_error",
                     value_json(values->largest_error, values->floats), "first", first, "histogram",
                     histogram, "map", map, "channels", channels);
}

json_t *qc_mismatch_to_json(const qc_mismatch *mismatch) {
    json_t *patterns = json_array();
    for (size_t i = 0; i < mismatch->pattern_count; i++) {
        const qc_pattern *pattern = &mismatch->patterns[i];
        json_array_append_new(patterns, json_pack("{ss so}", "id", qc_pattern_name(pattern->id),
                                                  "text", qc_text_json(pattern->text)));
    }
    json_t *object = json_pack("{si si so so so}", "stage", mismatch->stage, "stages",
                               mismatch->stages, "op", qc_text_json(mismatch->op), "tensor",
                               qc_text_json(mismatch->tensor), "patterns", patterns);
    if (mismatch->kind == QC_MISMATCH_VALUES) {
        json_object_update_new(object, values_json(&mismatch->values, mismatch->wrong));
    } else if (mismatch->kind == QC_MISMATCH_BYTES) {
        json_object_set_new(object, "wrong", json_integer((json_int_t)mismatch->wrong));
        json_object_set_new(object, "first_offset", json_integer(mismatch->first_offset));
    }
    return object;
}

/* ---- Reading ---- */

static json_int_t integer_at(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static size_t length_within(const json_t *array, size_t most) {
    return json_array_size(array) < most ? json_array_size(array) : most;
}

static void read_text(const json_t *object, const char *key, char *text, size_t capacity) {
    const char *stored = qc_json_text(object, key);
    (void)snprintf(text, capacity, "%s", stored ? stored : "");
}

static double read_value(const json_t *object, const char *key, bool floats) {
    const char *text = qc_json_text(object, key);
    double value = text ? strtod(text, NULL) : qc_json_number(object, key);
    /* A damaged file must not make a number that no integer holds. */
    return floats || fabs(value) < 0x1p62 ? value : NAN;
}

static size_t read_counts(const json_t *array, uint64_t *counts, size_t most) {
    size_t length = length_within(array, most);
    for (size_t i = 0; i < length; i++) {
        counts[i] = (uint64_t)json_integer_value(json_array_get(array, i));
    }
    return length;
}

static void read_position(const json_t *array, uint32_t at[4]) {
    for (size_t i = 0; i < 4; i++) {
        at[i] = (uint32_t)json_integer_value(json_array_get(array, i));
    }
}

static uint32_t read_edge(const json_t *map, const char *key) {
    json_int_t edge = integer_at(map, key);
    return edge > 0 && edge <= QC_MAP_EDGE ? (uint32_t)edge : 0;
}

static void read_values(const json_t *object, qc_wrong_values *values) {
    values->floats = !json_is_integer(json_object_get(object, "largest_error"));
    read_position(json_object_get(object, "shape"), values->shape);
    values->elements = (uint64_t)integer_at(object, "elements");
    values->largest_error = read_value(object, "largest_error", values->floats);

    const json_t *first = json_object_get(object, "first");
    values->first_count = length_within(first, QC_FIRST_MISMATCHES);
    for (size_t i = 0; i < values->first_count; i++) {
        const json_t *stored = json_array_get(first, i);
        qc_wrong_element *element = &values->first[i];
        read_position(json_object_get(stored, "at"), element->at);
        element->lowest = read_value(stored, "lo", values->floats);
        element->highest = read_value(stored, "hi", values->floats);
        element->actual = read_value(stored, "actual", values->floats);
    }

    const json_t *histogram = json_object_get(object, "histogram");
    values->bin_count = length_within(histogram, QC_ERROR_BINS);
    for (size_t i = 0; i < values->bin_count; i++) {
        qc_error_bin *bin = &values->histogram[i];
        read_text(json_array_get(histogram, i), "label", bin->label, sizeof bin->label);
        bin->count = (uint64_t)integer_at(json_array_get(histogram, i), "count");
    }

    const json_t *map = json_object_get(object, "map");
    values->rows = read_edge(map, "rows");
    values->columns = read_edge(map, "columns");
    read_counts(json_object_get(map, "counts"), values->map, QC_COUNT(values->map));
    const json_t *channels = json_object_get(object, "channels");
    values->channels_per_bin = (uint32_t)integer_at(channels, "per_bin");
    values->channel_bin_count =
        read_counts(json_object_get(channels, "counts"), values->channels, QC_CHANNEL_BINS);
}

qc_mismatch *qc_mismatch_from_json(const json_t *object) {
    qc_mismatch *mismatch = qc_allocate(1, sizeof *mismatch);
    mismatch->stage = (uint32_t)integer_at(object, "stage");
    mismatch->stages = (uint32_t)integer_at(object, "stages");
    read_text(object, "op", mismatch->op, sizeof mismatch->op);
    read_text(object, "tensor", mismatch->tensor, sizeof mismatch->tensor);
    const json_t *patterns = json_object_get(object, "patterns");
    for (size_t i = 0; i < json_array_size(patterns); i++) {
        const json_t *pattern = json_array_get(patterns, i);
        qc_pattern_id id = qc_pattern_parse(qc_json_text(pattern, "id"));
        const char *text = qc_json_text(pattern, "text");
        if (id != QC_PATTERN_NONE) {
            qc_mismatch_add_pattern(mismatch, id, "%s", text ? text : "");
        }
    }
    mismatch->wrong = (uint64_t)integer_at(object, "wrong");
    mismatch->first_offset = integer_at(object, "first_offset");
    if (json_object_get(object, "elements")) {
        mismatch->kind = QC_MISMATCH_VALUES;
        read_values(object, &mismatch->values);
    } else {
        mismatch->kind =
            json_object_get(object, "first_offset") ? QC_MISMATCH_BYTES : QC_MISMATCH_UNSTEADY;
    }
    return mismatch;
}
