#include "reports/results/results.h"

#include "util/memory.h"

#include <stdlib.h>

const char *qc_verdict_name(qc_verdict_kind kind) {
    static const char *const names[QC_VERDICT_COUNT] = {
        [QC_VERDICT_NONE] = "none",
        [QC_VERDICT_PASSED] = "passed",
        [QC_VERDICT_FAILED] = "failed",
        [QC_VERDICT_INCOMPLETE] = "incomplete",
        [QC_VERDICT_NO_EVIDENCE] = "no evidence",
    };
    return names[kind];
}

void qc_verdict_free(qc_verdict *verdict) {
    free(verdict->reason);
    qc_scope_free(&verdict->scope);
}

void qc_earlier_run_free(qc_earlier_run *earlier) {
    if (!earlier) {
        return;
    }
    free(earlier->source);
    free(earlier->slug);
    free(earlier->driver_version);
    free(earlier->label);
    qc_strings_free(&earlier->vanished_names);
    qc_strings_free(&earlier->lost_devices);
    qc_strings_free(&earlier->notes);
    qc_strings_free(&earlier->narrowed);
    qc_named_numbers_free(&earlier->widened_ran);
    qc_named_numbers_free(&earlier->widened_declined);
    qc_strings_free(&earlier->max_growth);
    free(earlier->unknown_members);
    free(earlier);
}

qc_results *qc_results_new(const qc_header *header) {
    qc_results *results = qc_allocate(1, sizeof *results);
    results->header = qc_header_copy(header);
    results->table.details = qc_details_new();
    return results;
}

bool qc_results_lack_shards(const qc_results *results) {
    return results->merged.present_count < results->merged.count;
}

qc_statistics qc_results_statistics(const qc_results *results) {
    return qc_statistics_find(&results->pipelines,
                              results->against ? &results->against->max_growth : NULL);
}

void qc_results_drop_groups(qc_results *results) {
    for (size_t i = 0; i < results->group_count; i++) {
        qc_group_free(&results->groups[i]);
    }
    free(results->groups);
    results->groups = NULL;
    results->group_count = 0;
}

void qc_results_free(qc_results *results) {
    if (!results) {
        return;
    }
    qc_header_free(&results->header);
    qc_table_free(&results->table);
    qc_pipeline_list_free(&results->pipelines);
    qc_strings_free(&results->problems);
    qc_strings_free(&results->run_notes);
    qc_applied_lists_free(results->lists);
    qc_backend_limits_free(results->limits);
    qc_causes_free(&results->causes);
    free(results->merged.present);
    qc_strings_free(&results->merged.partial_options);
    qc_earlier_run_free(results->against);
    qc_strings_free(&results->unknown_members);
    free(results->source);
    qc_strings_free(&results->read_from);
    qc_verdict_free(&results->conformance);
    qc_verdict_free(&results->gate);
    qc_strings_free(&results->notes);
    qc_strings_free(&results->caveats);
    qc_run_coverage_free(&results->coverage);
    qc_results_drop_groups(results);
    free(results);
}

bool qc_results_add(qc_results *results, const qc_record *record, bool must_pass, qc_error *error) {
    return qc_table_add(&results->table, record, must_pass, error);
}

void qc_results_add_problem(qc_results *results, const char *text) {
    qc_strings_add(&results->problems, text);
}

void qc_results_add_note(qc_results *results, const char *text) {
    qc_strings_add(&results->run_notes, text);
}

bool qc_results_finish(qc_results *results, double wall_seconds, qc_error *error) {
    results->wall_seconds = wall_seconds;
    qc_pipeline_list_sort(&results->pipelines);
    return qc_table_sort(&results->table, error);
}
