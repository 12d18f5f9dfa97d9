#include "reports/results/record.h"

#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

const char *qc_skip_kind_name(qc_skip_kind kind) {
    static const char *const names[QC_SKIP_KIND_COUNT] = {
        [QC_SKIP_KIND_NONE] = "",
        [QC_SKIP_KIND_FEATURE] = "feature",
        [QC_SKIP_KIND_LIMIT] = "limit",
        [QC_SKIP_KIND_DECLINED] = "declined",
        [QC_SKIP_KIND_NOT_BUILT] = "not built",
        [QC_SKIP_KIND_LISTED] = "listed",
    };
    return names[kind];
}

qc_skip_kind qc_skip_kind_parse(const char *name) {
    for (qc_skip_kind kind = 0; name && kind < QC_SKIP_KIND_COUNT; kind++) {
        if (strcmp(name, qc_skip_kind_name(kind)) == 0) {
            return kind;
        }
    }
    return QC_SKIP_KIND_NONE;
}

const char *qc_phase_name(qc_phase phase) {
    static const char *const names[QC_PHASE_COUNT] = {
        [QC_PHASE_NONE] = "",
        [QC_PHASE_LOADING] = "loading the backend",
        [QC_PHASE_LISTING] = "listing devices",
        [QC_PHASE_OPENING] = "opening the device",
        [QC_PHASE_DATA] = "data",
        [QC_PHASE_REFERENCE] = "reference",
        [QC_PHASE_POISON] = "poison",
        [QC_PHASE_PREPARE] = "prepare",
        [QC_PHASE_RESIZE] = "resize",
        [QC_PHASE_COMPILE] = "compile",
        [QC_PHASE_RUN] = "run",
        [QC_PHASE_COMPARISON] = "comparison",
        [QC_PHASE_TIMING] = "timing",
        [QC_PHASE_CLOSING] = "closing the device",
    };
    return names[phase];
}

qc_record qc_record_make(qc_status status, const char *reason) {
    return (qc_record){.status = status, .reason = qc_duplicate(reason)};
}

qc_record qc_record_copy(const qc_record *record) {
    qc_record copy = *record;
    copy.name = qc_duplicate(record->name);
    copy.reason = qc_duplicate(record->reason);
    copy.description = qc_duplicate(record->description);
    copy.layer = qc_duplicate(record->layer);
    copy.backend_phase = qc_duplicate(record->backend_phase);
    copy.output = qc_duplicate(record->output);
    copy.needs_case = qc_duplicate(record->needs_case);
    copy.chosen_kernel = qc_duplicate(record->chosen_kernel);
    copy.mismatch = qc_clone(record->mismatch, sizeof *record->mismatch);
    copy.timing = qc_clone(record->timing, sizeof *record->timing);
    copy.features = (qc_strings){0};
    qc_strings_add_all(&copy.features, record->features.items);
    copy.pipelines = (qc_pipeline_list){0};
    qc_pipeline_list_add_all(&copy.pipelines, &record->pipelines, NULL);
    copy.facets = NULL;
    copy.facet_count = 0;
    for (size_t i = 0; i < record->facet_count; i++) {
        qc_record_add_facet(&copy, record->facets[i].key, record->facets[i].value);
    }
    return copy;
}

const char *qc_record_reason(const qc_record *record) {
    return record->reason ? record->reason : "no reason was given";
}

void qc_record_make_flake(qc_record *record) {
    qc_replace(&record->reason, "%s at first, but not on every rerun: %s",
               qc_status_name(record->status), qc_record_reason(record));
    record->status = QC_STATUS_FLAKE;
}

void qc_record_free(qc_record *record) {
    for (size_t i = 0; i < record->facet_count; i++) {
        free(record->facets[i].key);
        free(record->facets[i].value);
    }
    free(record->facets);
    free(record->name);
    free(record->reason);
    free(record->description);
    free(record->layer);
    free(record->backend_phase);
    free(record->output);
    free(record->needs_case);
    free(record->chosen_kernel);
    qc_strings_free(&record->features);
    free(record->mismatch);
    free(record->timing);
    qc_pipeline_list_free(&record->pipelines);
    *record = (qc_record){0};
}

void qc_record_add_facet(qc_record *record, const char *key, const char *value) {
    record->facets = qc_grow(record->facets, record->facet_count, sizeof *record->facets);
    record->facets[record->facet_count++] = (qc_facet){qc_duplicate(key), qc_duplicate(value)};
}

const char *qc_record_phase(const qc_record *record) {
    if (record->backend_phase) {
        return record->backend_phase;
    }
    return record->phase == QC_PHASE_NONE ? NULL : qc_phase_name(record->phase);
}

bool qc_record_fatal(const qc_record *record) {
    return record->status == QC_STATUS_CRASH || record->status == QC_STATUS_TIMEOUT;
}
