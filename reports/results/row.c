/* From a case's JSON record to its row in the table. */
#include "reports/results/table.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_NAME_LENGTH 255

const char *qc_change_name(qc_change change) {
    static const char *const names[] = {"", "regression", "loss", "slowdown", "fix"};
    return names[change];
}

/* Names are then safe as they stand in CSV, XML, Markdown and commands. */
static bool valid_name(const char *name) {
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-.");
    return length > 0 && length <= MAX_NAME_LENGTH && !name[length] && *name != '-';
}

bool qc_case_set_facet(qc_results *results, qc_case *item, const char *key, const char *value,
                       qc_error *error) {
    if (!*key || !*value) {
        return true;
    }
    if (results->keys.count == QC_MAX_FACETS && !qc_dictionary_find(&results->keys, key)) {
        return qc_error_set(error, "more than the limit of %d kinds of facet", QC_MAX_FACETS);
    }
    uint32_t index = qc_dictionary_add(&results->keys, key) - 1;
    uint32_t number = qc_dictionary_add(&results->values[index], value);
    if (number > UINT16_MAX) {
        return qc_error_set(error, "the facet %s has more than %d values", key, UINT16_MAX);
    }
    item->facets[index] = (uint16_t)number;
    return true;
}

void qc_case_add_pattern(qc_results *results, qc_case *item, const char *id) {
    uint32_t number = results->pattern_ids.count < QC_MAX_MISMATCH_PATTERNS
                          ? qc_dictionary_add(&results->pattern_ids, id)
                          : qc_dictionary_find(&results->pattern_ids, id);
    if (number) {
        item->patterns |= 1u << (number - 1);
        item->first_pattern = item->first_pattern ? item->first_pattern : (uint8_t)number;
    }
}

static bool read_facets(qc_results *results, qc_case *item, json_t *record, qc_error *error) {
    const char *key;
    json_t *value;
    json_t *facets = json_object_get(record, "facets");
    json_object_foreach(facets, key, value) {
        if (!json_is_string(value)) {
            return qc_error_set(error, "the facet %s of %s is not a string", key, item->name);
        }
        if (!qc_case_set_facet(results, item, key, qc_string(value), error)) {
            return false;
        }
    }
    /* As a facet, it puts the failures of `auto` down to the kernel that really ran. */
    return qc_case_set_facet(results, item, "chosen_kernel", qc_string_at(record, "chosen_kernel"),
                             error);
}

static qc_status raw_status(qc_status status, const json_t *record) {
    qc_status given = qc_status_parse(qc_string_at(record, "raw_status"));
    switch (status) {
    case QC_STATUS_EXPECTED_FAIL:
        return qc_status_in_baseline(given) ? given : QC_STATUS_FAIL;
    case QC_STATUS_KNOWN_FLAKE:
        return qc_status_ran(given) ? given : QC_STATUS_FLAKE;
    case QC_STATUS_UNEXPECTED_PASS:
        return QC_STATUS_PASS;
    default:
        return status;
    }
}

static float bounded(const json_t *object, const char *key) {
    return (float)fmin(fmax(json_number_value(json_object_get(object, key)), 0), 1e30);
}

static void read_summary(qc_results *results, qc_case *item, const json_t *record) {
    item->seconds = bounded(record, "seconds");
    item->reason = qc_dictionary_add(&results->texts, qc_string_at(record, "reason"));
    item->skip_kind = qc_dictionary_add(&results->texts, qc_string_at(record, "skip_kind"));
    item->must_pass = json_is_true(json_object_get(record, "must_pass"));
    item->weak = json_is_true(json_object_get(json_object_get(record, "proof"), "weak"));
    item->timed = json_is_object(json_object_get(record, "timing"));
    item->before = qc_status_parse(json_string_value(json_object_get(record, "before")));
    item->median_before = bounded(record, "median_before");
    for (qc_change change = 1; change < QC_CHANGE_COUNT; change++) {
        if (strcmp(qc_string_at(record, "change"), qc_change_name(change)) == 0) {
            item->change = change;
        }
    }
    const json_t *mismatch = json_object_get(record, "mismatch");
    const json_t *patterns = json_object_get(mismatch, "patterns");
    item->elements = bounded(mismatch, "elements");
    for (size_t i = 0; i < json_array_size(patterns); i++) {
        qc_case_add_pattern(results, item, qc_string_at(json_array_get(patterns, i), "id"));
    }
}

static bool spool_details(qc_results *results, qc_case *item, json_t *record, qc_error *error) {
    static const char *const in_table[] = {"name",   "status",    "raw_status",    "seconds",
                                           "reason", "skip_kind", "must_pass",     "facets",
                                           "before", "change",    "median_before", "group"};
    for (size_t i = 0; i < sizeof in_table / sizeof *in_table; i++) {
        json_object_del(record, in_table[i]);
    }
    if (!json_object_size(record)) {
        return true;
    }
    char *text = qc_allocated(json_dumps(record, QC_JSON_FLAGS));
    bool ok = qc_spool_put(results->spool, text, &item->details, error);
    free(text);
    return ok;
}

qc_case *qc_record_read(qc_results *results, json_t *record, qc_error *error) {
    const char *name = qc_string_at(record, "name");
    qc_status status = qc_status_parse(qc_string_at(record, "status"));
    if (!valid_name(name)) {
        qc_error_set(error, "\"%.300s\" is not a case's name", name);
        return NULL;
    }
    if (status == QC_STATUS_COUNT) {
        qc_error_set(error, "%s has the unknown status \"%.100s\"", name,
                     qc_string_at(record, "status"));
        return NULL;
    }
    qc_case *item = qc_results_append(results, name);
    item->status = status;
    item->raw = raw_status(status, record);
    read_summary(results, item, record);
    bool ok =
        read_facets(results, item, record, error) && spool_details(results, item, record, error);
    return ok ? item : NULL;
}
