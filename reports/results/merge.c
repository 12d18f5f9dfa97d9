/* Saved runs into one report: the shards of a device are joined, and devices stand side by side. */
#include "reports/results/identity_json.h"
#include "reports/results/report.h"
#include "reports/results/slug.h"
#include "reports/results/table.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct agreement {
    const char *key, *what;
} agreement;

static const agreement in_a_report[] = {
    {"suite_version", "suite version"}, {"seed", "seed"}, {NULL, NULL}};

static const agreement on_a_device[] = {{"selection", "selection of cases"},
                                        {"must_pass", "must-pass list"},
                                        {"fault", "planted fault"},
                                        {"backend", "backend version"},
                                        {"backend_options", "backend options"},
                                        {"spirv_hash", "SPIR-V"},
                                        {NULL, NULL}};

static const char *source(const qc_results *results) {
    return results->source ? results->source : "a run";
}

static bool refuse(const qc_results *a, const qc_results *b, const char *what, qc_error *error) {
    return qc_error_set(error, "%s and %s don't belong together: they differ in their %s",
                        source(a), source(b), what);
}

static bool agree(const qc_results *a, const qc_results *b, const agreement *on, qc_error *error) {
    for (; on->key; on++) {
        const json_t *first = qc_results_member(a, on->key);
        const json_t *second = qc_results_member(b, on->key);
        /* A shard with nothing to run may never have opened its device. */
        bool unknown = strcmp(on->key, "spirv_hash") == 0 &&
                       (!json_is_string(first) || !json_is_string(second));
        if ((first || second) && !unknown && !json_equal(first, second)) {
            return refuse(a, b, on->what, error);
        }
    }
    return true;
}

/* From here on it stands for the whole run, of which it may have only a part. */
static void start_merging(qc_results *results) {
    const json_t *shard = qc_results_member(results, "shard");
    if (json_is_object(shard)) {
        json_object_set_new(results->header, "merged_shards",
                            json_pack("{sO s[O]}", "count", json_object_get(shard, "count"),
                                      "present", json_object_get(shard, "index")));
        json_object_set_new(results->header, "shard", json_null());
        json_object_set_new(qc_results_member(results, "against"), "partial", json_false());
    }
}

static bool join_shard_lists(qc_results *into, const qc_results *from, qc_error *error) {
    const json_t *own = qc_results_member(into, "merged_shards");
    const json_t *other = qc_results_member(from, "merged_shards");
    if (!json_is_object(own) && !json_is_object(other)) {
        return qc_error_set(error,
                            "%s and %s are both whole runs of one device and driver: use diff to "
                            "compare them, or run with --label to show both",
                            source(into), source(from));
    }
    if (qc_count_at(own, "count") != qc_count_at(other, "count")) {
        return refuse(into, from, "number of shards", error);
    }
    json_t *present = json_object_get(own, "present");
    const json_t *more = json_object_get(other, "present");
    for (size_t i = 0; i < json_array_size(more); i++) {
        json_int_t index = json_integer_value(json_array_get(more, i));
        size_t at = json_array_size(present);
        while (at && json_integer_value(json_array_get(present, at - 1)) > index) {
            at--;
        }
        if (at && json_integer_value(json_array_get(present, at - 1)) == index) {
            return qc_error_set(error, "%s: shard %lld/%zu of this device is given twice",
                                source(from), (long long)index, qc_count_at(own, "count"));
        }
        json_array_insert_new(present, at, json_integer(index));
    }
    return true;
}

static void unite(json_t *into, const json_t *from, const char *key) {
    json_t *own = json_object_get(into, key);
    const json_t *other = json_object_get(from, key);
    for (size_t i = 0; i < json_array_size(other); i++) {
        if (!qc_array_has(own, json_array_get(other, i))) {
            json_array_append(own, json_array_get(other, i));
        }
    }
}

/* A line matches no case only if it matched in no shard. Paths may differ between machines. */
static void join_expectations(json_t *into, const json_t *from) {
    unite(into, from, "baselines");
    unite(into, from, "flakes");
    unite(into, from, "skips");
    json_t *lines = json_object_get(into, "unmatched");
    const json_t *other = json_object_get(from, "unmatched");
    qc_dictionary texts = {0};
    for (size_t i = 0; i < json_array_size(other); i++) {
        qc_dictionary_add(&texts, qc_string_at(json_array_get(other, i), "text"));
    }
    for (size_t i = json_array_size(lines); i-- > 0;) {
        if (!qc_dictionary_find(&texts, qc_string_at(json_array_get(lines, i), "text"))) {
            json_array_remove(lines, i);
            json_object_set_new(into, "unmatched_count",
                                json_integer((json_int_t)json_array_size(lines)));
        }
    }
    qc_dictionary_free(&texts);
}

static bool join_comparisons(qc_results *into, const qc_results *from, qc_error *error) {
    json_t *own = qc_results_member(into, "against");
    const json_t *other = qc_results_member(from, "against");
    if (json_is_object(own) != json_is_object(other)) {
        return refuse(into, from, "use of --against", error);
    }
    /* Each shard may have been compared with its own earlier shard, or all with one whole run. */
    if (json_is_true(json_object_get(other, "of_shard"))) {
        size_t ran = qc_count_at(own, "ran") + qc_count_at(other, "ran");
        json_object_set_new(own, "ran", json_integer((json_int_t)ran));
    }
    unite(own, other, "vanished_names");
    unite(own, other, "lost_devices");
    return true;
}

static bool join_headers(qc_results *into, const qc_results *from, qc_error *error) {
    if (!agree(into, from, on_a_device, error) || !join_shard_lists(into, from, error) ||
        !join_comparisons(into, from, error)) {
        return false;
    }
    if (!json_is_string(qc_results_member(into, "spirv_hash"))) {
        json_object_set(into->header, "spirv_hash", qc_results_member(from, "spirv_hash"));
        json_object_set(into->header, "device", qc_results_member(from, "device"));
    }
    unite(into->header, from->header, "problems");
    join_expectations(qc_results_member(into, "expectations"),
                      qc_results_member(from, "expectations"));
    json_object_set_new(into->header, "wall_seconds",
                        json_real(json_number_value(qc_results_member(into, "wall_seconds")) +
                                  json_number_value(qc_results_member(from, "wall_seconds"))));
    return true;
}

static bool copy_details(qc_results *into, qc_case *copy, const qc_results *from, qc_error *error) {
    if (into->spool == from->spool || !copy->details.size) {
        return true;
    }
    char *text = qc_spool_get(from->spool, copy->details);
    bool ok = text ? qc_spool_put(into->spool, text, &copy->details, error)
                   : qc_error_set(error, "cannot read a temporary file: %s", strerror(errno));
    free(text);
    return ok;
}

static bool copy_case(qc_results *into, const qc_results *from, const qc_case *item,
                      qc_error *error) {
    qc_case *copy = qc_results_append(into, item->name);
    char *name = copy->name;
    *copy = *item;
    copy->name = name;
    copy->reason = qc_dictionary_add(&into->texts, qc_case_reason(from, item));
    copy->skip_kind =
        qc_dictionary_add(&into->texts, qc_dictionary_text(&from->texts, item->skip_kind));
    copy->patterns = copy->first_pattern = 0;
    qc_case_add_pattern(into, copy, qc_dictionary_text(&from->pattern_ids, item->first_pattern));
    for (uint32_t i = 0; i < from->pattern_ids.count; i++) {
        if (item->patterns >> i & 1) {
            qc_case_add_pattern(into, copy, from->pattern_ids.texts[i]);
        }
    }
    memset(copy->facets, 0, sizeof copy->facets);
    for (uint32_t key = 0; key < from->keys.count; key++) {
        if (!qc_case_set_facet(into, copy, from->keys.texts[key],
                               qc_dictionary_text(&from->values[key], item->facets[key]), error)) {
            return false;
        }
    }
    return copy_details(into, copy, from, error);
}

/* Takes over the results, whatever the outcome. */
static bool place(qc_report *report, qc_results *results, qc_error *error) {
    start_merging(results);
    bool ok = !report->count || agree(report->devices[0], results, in_a_report, error);
    for (size_t i = 0; ok && i < report->count; i++) {
        qc_results *into = report->devices[i];
        if (qc_results_same_device(into, results) && into->twin == results->twin) {
            ok = join_headers(into, results, error);
            for (size_t j = 0; ok && j < results->count; j++) {
                ok = copy_case(into, results, &results->cases[j], error);
            }
            qc_results_free(results);
            return ok;
        }
    }
    report->devices[report->count++] = results;
    return ok;
}

/* Where a device stands once the devices are in the order of their labels. */
static size_t place_by_label(const qc_report *report, size_t index) {
    const char *own = qc_string_at(report->devices[index]->header, "label");
    size_t place = 0;
    for (size_t i = 0; i < report->count; i++) {
        int order = strcmp(qc_string_at(report->devices[i]->header, "label"), own);
        place += order < 0 || (order == 0 && i < index);
    }
    return place;
}

/* Two builds of one driver are numbered by label, so that `diff` pairs them in any order given. */
static void give_slugs(qc_report *report) {
    const qc_identity **devices = qc_allocate(report->count, sizeof(void *));
    qc_identity *identities = qc_allocate(report->count, sizeof *identities);
    qc_slug *slugs = qc_allocate(report->count, sizeof *slugs);
    for (size_t i = 0; i < report->count; i++) {
        identities[i] = qc_identity_from_json(qc_results_member(report->devices[i], "device"));
        devices[place_by_label(report, i)] = &identities[i];
    }
    qc_slugs_make(devices, report->count, slugs);
    for (size_t i = 0; i < report->count; i++) {
        json_object_set_new(report->devices[i]->header, "slug",
                            json_string(slugs[place_by_label(report, i)].text));
        qc_identity_free(&identities[i]);
    }
    free(identities);
    free(slugs);
    free(devices);
}

bool qc_report_merge(qc_report *report, qc_error *error) {
    size_t given = report->count;
    bool ok = true;
    report->count = 0;
    for (size_t i = 0; i < given; i++) {
        if (ok) {
            ok = place(report, report->devices[i], error);
        } else {
            qc_results_free(report->devices[i]);
        }
    }
    for (size_t i = 0; ok && i < report->count; i++) {
        ok = qc_results_sort(report->devices[i], error) ||
             qc_error_set(error, "the shards of %s overlap: %s", source(report->devices[i]),
                          error->text);
        qc_results_analyse(report->devices[i]);
    }
    give_slugs(report);
    return ok;
}
