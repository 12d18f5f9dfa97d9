#include "reports/results/files/findings_json.h"

#include "util/memory.h"

static json_t *counts_json(const qc_results *results) {
    json_t *counts = json_object();
    for (qc_status status = 0; status < QC_STATUS_COUNT; status++) {
        /* Readers of release 1.0.0's files meet the newer status only where a case has it. */
        if (status != QC_STATUS_UNEXPECTED_SKIP || results->status_counts[status]) {
            json_object_set_new(counts, qc_status_name(status),
                                json_integer((json_int_t)results->status_counts[status]));
        }
    }
    return counts;
}

static json_t *scope_json(const qc_scope *scope) {
    return json_pack("{so so so so so so}", "ops", qc_strings_json(scope->ops.items),
                     "ops_not_covered", qc_strings_json(scope->ops_not_covered.items), "features",
                     qc_strings_json(scope->features.items), "features_not_covered",
                     qc_strings_json(scope->features_not_covered.items), "lacking",
                     qc_strings_json(scope->lacking.items), "sentences",
                     qc_strings_json(scope->sentences.items));
}

static json_t *verdict_json(const qc_verdict *verdict, const qc_results *results) {
    return json_pack("{ss so sI so*}", "verdict", qc_verdict_name(verdict->kind), "reason",
                     qc_text_json(verdict->reason), "suite_version",
                     (json_int_t)results->header.suite_version, "scope",
                     verdict->kind == QC_VERDICT_PASSED ? scope_json(&verdict->scope) : NULL);
}

static json_t *part_json(qc_part_counts part) {
    return json_pack("{sI sI}", "ran", (json_int_t)part.ran, "failed", (json_int_t)part.failed);
}

static json_t *conformance_json(const qc_results *results) {
    json_t *object = verdict_json(&results->conformance, results);
    json_object_set_new(object, "kernels", part_json(results->kernels));
    json_object_set_new(object, "compiler_tests", part_json(results->compiler_tests));
    return object;
}

static json_t *gate_json(const qc_results *results) {
    return verdict_json(&results->gate, results);
}

static json_t *notes_json(const qc_results *results) {
    return qc_strings_json(results->notes.items);
}

static json_t *conditions_json(const qc_group *group) {
    json_t *array = json_array();
    for (size_t i = 0; i < group->condition_count; i++) {
        const qc_group_condition *condition = &group->conditions[i];
        json_array_append_new(array, json_pack("{so so sb so}", "key", qc_text_json(condition->key),
                                               "values", qc_strings_json(condition->values.items),
                                               "negated", condition->negated, "text",
                                               qc_text_json(condition->text)));
    }
    return array;
}

static json_t *patterns_json(const qc_group *group) {
    json_t *array = json_array();
    for (size_t i = 0; i < group->pattern_count; i++) {
        const qc_group_pattern *pattern = &group->patterns[i];
        json_array_append_new(array, json_pack("{ss ss sI sI}", "id", qc_pattern_name(pattern->id),
                                               "text", qc_group_pattern_text(pattern->id), "cases",
                                               (json_int_t)pattern->cases, "leads",
                                               (json_int_t)pattern->leads));
    }
    return array;
}

static json_t *group_json(const qc_group *group) {
    json_t *shared = json_object();
    for (size_t i = 0; i < group->shared_count; i++) {
        qc_json_set_text(shared, group->shared[i].key, group->shared[i].value);
    }
    json_t *statuses = json_object();
    for (qc_status status = 0; status < QC_STATUS_COUNT; status++) {
        if (group->statuses[status]) {
            json_object_set_new(statuses, qc_status_name(status),
                                json_integer((json_int_t)group->statuses[status]));
        }
    }
    json_t *object =
        json_pack("{so sI sI sI so so so so so ss}", "title", qc_text_json(group->title), "cases",
                  (json_int_t)group->cases, "passes", (json_int_t)group->passes, "expected",
                  (json_int_t)group->expected, "conditions", conditions_json(group), "shared",
                  shared, "patterns", patterns_json(group), "statuses", statuses, "evidence",
                  qc_strings_json(group->evidence.items), "example", group->example);
    json_object_set_new(object, "checked", json_boolean(group->checked));
    json_object_set_new(object, "unsteady", json_boolean(group->unsteady));
    json_object_set_new(object, "rerun", qc_strings_json(group->rerun.items));
    qc_json_set_text(object, "smallest", group->smallest);
    qc_json_set_text(object, "message", group->message);
    qc_json_set_text(object, "phase", group->phase);
    qc_json_set_text(object, "stage_op", group->stage_op);
    qc_json_set_text(object, "construct", group->construct);
    qc_json_set_text(object, "possible_construct", group->possible_construct);
    if (group->constructs.count) {
        json_object_set_new(object, "constructs", qc_strings_json(group->constructs.items));
    }
    return object;
}

static json_t *groups_json(const qc_results *results) {
    json_t *array = json_array();
    for (size_t i = 0; i < results->group_count; i++) {
        json_array_append_new(array, group_json(&results->groups[i]));
    }
    return array;
}

static json_t *facet_coverage_json(const qc_dictionary *values, const qc_facet_coverage *facet) {
    json_t *object = json_object();
    for (uint32_t number = 1; number <= values->count; number++) {
        const qc_outcome_counts *counts = &facet->by_value[number];
        json_object_set_new(object, qc_dictionary_text(values, number),
                            json_pack("{sI sI sI sI}", "passed", (json_int_t)counts->passed,
                                      "failed", (json_int_t)counts->failed, "skipped",
                                      (json_int_t)counts->skipped, "missing",
                                      (json_int_t)counts->missing));
    }
    return object;
}

static json_t *unproven_json(const qc_table *table, const qc_run_coverage *coverage) {
    json_t *array = json_array();
    for (size_t i = 0; i < coverage->unproven_count; i++) {
        const qc_unproven_value *found = &coverage->unproven[i];
        const qc_dictionary *ops = &table->values[qc_table_column(table, "op")];
        json_array_append_new(
            array, json_pack("{so so so}", "op", qc_text_json(qc_dictionary_text(ops, found->op)),
                             "key", qc_text_json(table->keys.texts[found->column]), "value",
                             qc_text_json(
                                 qc_dictionary_text(&table->values[found->column], found->value))));
    }
    return array;
}

static json_t *coverage_json(const qc_results *results) {
    const qc_table *table = &results->table;
    const qc_run_coverage *coverage = &results->coverage;
    json_t *facets = json_object();
    for (size_t i = 0; i < coverage->facet_count; i++) {
        const qc_facet_coverage *facet = &coverage->facets[i];
        json_object_set_new(facets, table->keys.texts[facet->column],
                            facet_coverage_json(&table->values[facet->column], facet));
    }
    json_t *skips = json_array();
    for (size_t i = 0; i < coverage->skip_count; i++) {
        const qc_skip_reason *skip = &coverage->skips[i];
        json_array_append_new(
            skips, json_pack("{ss so sI}", "kind", qc_skip_kind_name(skip->kind), "reason",
                             qc_text_json(qc_dictionary_text(&table->reasons, skip->reason)),
                             "cases", (json_int_t)skip->cases));
    }
    return json_pack("{so so sI so}", "facets", facets, "skips", skips, "weak",
                     (json_int_t)coverage->weak, "without_pass", unproven_json(table, coverage));
}

static const struct {
    const char *key;
    json_t *(*make)(const qc_results *results);
} members[] = {{"counts", counts_json}, {"conformance", conformance_json},
               {"gate", gate_json},     {"notes", notes_json},
               {"groups", groups_json}, {"coverage", coverage_json}};

void qc_findings_add_json(json_t *object, const qc_results *results) {
    for (size_t i = 0; i < QC_COUNT(members); i++) {
        json_object_set_new(object, members[i].key, members[i].make(results));
    }
}

void qc_findings_remove_json(json_t *object) {
    for (size_t i = 0; i < QC_COUNT(members); i++) {
        json_object_del(object, members[i].key);
    }
}
