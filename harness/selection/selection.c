#include "harness/selection/selection.h"

#include "util/memory.h"

#include <stdlib.h>

/* False where it is there already. */
static bool add_name(qc_selection *selection, const char *name, uint32_t since) {
    uint32_t number = qc_dictionary_add(&selection->names, name);
    if (number <= selection->count) {
        uint32_t *earlier = &selection->since[number - 1];
        *earlier = since < *earlier ? since : *earlier;
        return false;
    }
    selection->since = qc_grow(selection->since, selection->count, sizeof since);
    selection->since[selection->count] = since;
    selection->requests = qc_grow(selection->requests, selection->count, sizeof(qc_request));
    selection->requests[selection->count++].name = qc_dictionary_text(&selection->names, number);
    return true;
}

void qc_selection_add(void *user, const qc_spec *spec) {
    qc_selection *selection = user;
    char name[QC_NAME_CAPACITY];
    qc_spec_print(spec, name);
    if (add_name(selection, name, spec->since)) {
        qc_request *request = &selection->requests[selection->count - 1];
        qc_cost cost = qc_spec_cost(spec);
        request->pipeline = qc_spec_pipeline_key(spec);
        request->host_bytes = (float)qc_cost_worker_bytes(cost);
        request->device_bytes = (float)cost.device_bytes;
        request->seconds = (float)cost.seconds;
        request->pipeline_seconds = (float)cost.pipeline_seconds;
    }
}

size_t qc_selection_find(const qc_selection *selection, const char *name) {
    uint32_t number = qc_dictionary_find(&selection->names, name);
    return number ? number - 1 : QC_NO_REQUEST;
}

void qc_selection_keep(qc_selection *selection, const bool *kept) {
    qc_selection rest = {
        .whole = selection->whole, .suite = selection->suite, .version = selection->version};
    for (size_t i = 0; i < selection->count; i++) {
        qc_request request = selection->requests[i];
        if (kept[i] && add_name(&rest, request.name, selection->since[i])) {
            request.name = rest.requests[rest.count - 1].name;
            rest.requests[rest.count - 1] = request;
        }
    }
    qc_selection_free(selection);
    *selection = rest;
}

void qc_selection_free(qc_selection *selection) {
    qc_dictionary_free(&selection->names);
    free(selection->requests);
    free(selection->since);
    *selection = (qc_selection){0};
}

typedef struct marking {
    const qc_selection *selection;
    bool *flags;
    qc_name_set *list;
} marking;

static void mark(void *user, const qc_spec *spec) {
    const marking *marks = user;
    char name[QC_NAME_CAPACITY];
    qc_spec_print(spec, name);
    qc_name_set_add(marks->list, name);
    size_t index = qc_selection_find(marks->selection, name);
    if (index != QC_NO_REQUEST) {
        marks->flags[index] = true;
    }
}

bool *qc_selection_must_pass(const qc_selection *selection, const qc_catalogue *catalogue,
                             qc_name_set *list) {
    marking marks = {selection, qc_allocate(selection->count, sizeof(bool)), list};
    *list = (qc_name_set){0};
    qc_suite_generate(catalogue, QC_SUITE_STANDARD, selection->version, mark, &marks);
    return marks.flags;
}
