#include "harness/selection/selection.h"

#include "cases/given/given.h"
#include "programs/layout.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

/* Copies the request's strings. One that is there already keeps the earlier `since`. */
static void add_request(qc_selection *selection, qc_request request, uint32_t since) {
    uint32_t number = qc_dictionary_add(&selection->names, request.name);
    if (number <= selection->count) {
        uint32_t *earlier = &selection->since[number - 1];
        *earlier = since < *earlier ? since : *earlier;
        return;
    }
    request.name = qc_dictionary_text(&selection->names, number);
    request.program = qc_duplicate(request.program);
    request.data = qc_duplicate(request.data);
    selection->since = qc_grow(selection->since, selection->count, sizeof since);
    selection->since[selection->count] = since;
    selection->origins = qc_grow(selection->origins, selection->count, sizeof(char *));
    selection->origins[selection->count] = NULL;
    selection->requests = qc_grow(selection->requests, selection->count, sizeof request);
    selection->requests[selection->count++] = request;
}

static void add_spec(qc_selection *selection, const qc_spec *spec, const char *program,
                     const char *data) {
    char name[QC_NAME_CAPACITY];
    qc_spec_print(spec, name);
    const qc_cost cost = qc_spec_cost(spec);
    /* A worker holds the folder's values beside the case's copy of them. */
    const double folder_bytes = data ? qc_spec_cost(&spec->given.values->whole.spec).bytes : 0;
    const qc_request request = {.name = name,
                                .program = program,
                                .data = data,
                                .pipeline = qc_spec_pipeline_key(spec),
                                .shard_key = qc_spec_shard_key(spec),
                                .seconds = (float)cost.seconds,
                                .pipeline_seconds = (float)cost.pipeline_seconds,
                                .host_bytes = (float)(qc_cost_worker_bytes(cost) + folder_bytes),
                                .device_bytes = (float)cost.device_bytes};
    add_request(selection, request, spec->since);
}

void qc_selection_add(void *user, const qc_spec *spec) {
    add_spec(user, spec, NULL, NULL);
}

void qc_selection_add_given(qc_selection *selection, const qc_spec *spec, const char *folder) {
    add_spec(selection, spec, NULL, folder);
}

bool qc_selection_add_program(qc_selection *selection, const qc_catalogue *catalogue,
                              const qc_program *program, qc_error *error) {
    if (!qc_program_has_results(program)) {
        return qc_error_set(
            error, "the program has no `output` and no buffer, so it has nothing to check");
    }
    qc_spec spec;
    if (!qc_program_case(catalogue, program, &spec, error)) {
        return false;
    }
    char *text = qc_program_text(program);
    add_spec(selection, &spec, text, NULL);
    free(text);
    return true;
}

bool qc_selection_add_program_file(qc_selection *selection, const qc_catalogue *catalogue,
                                   const char *path, qc_error *error) {
    qc_program program = {0};
    const bool added = qc_program_read(path, &program, error) &&
                       (qc_selection_add_program(selection, catalogue, &program, error) ||
                        qc_error_set(error, "%s: %s", path, error->text));
    qc_program_free(&program);
    return added;
}

void qc_selection_set_origin(qc_selection *selection, size_t first, const char *origin) {
    for (size_t i = first; origin && *origin && i < selection->count; i++) {
        qc_replace(&selection->origins[i], "%s", origin);
    }
}

void qc_selection_add_request(qc_selection *selection, const qc_request *request) {
    add_request(selection, *request, 0);
}

size_t qc_selection_find(const qc_selection *selection, const char *name) {
    uint32_t number = qc_dictionary_find(&selection->names, name);
    return number ? number - 1 : QC_NO_REQUEST;
}

void qc_selection_keep(qc_selection *selection, const bool *kept) {
    qc_selection rest = {.whole = selection->whole,
                         .suite = selection->suite,
                         .version = selection->version,
                         .folder_count = selection->folder_count};
    qc_strings_unite(&rest.untaken_folders, &selection->untaken_folders);
    for (size_t i = 0; i < selection->count; i++) {
        if (kept[i]) {
            add_request(&rest, selection->requests[i], selection->since[i]);
            qc_selection_set_origin(&rest, rest.count - 1, selection->origins[i]);
        }
    }
    qc_selection_free(selection);
    *selection = rest;
}

void qc_selection_free(qc_selection *selection) {
    for (size_t i = 0; i < selection->count; i++) {
        free((char *)selection->requests[i].program);
        free((char *)selection->requests[i].data);
        free(selection->origins[i]);
    }
    qc_dictionary_free(&selection->names);
    free(selection->requests);
    free(selection->since);
    free(selection->origins);
    qc_dictionary_free(&selection->other_shards);
    qc_strings_free(&selection->untaken_folders);
    *selection = (qc_selection){0};
}

typedef struct marking {
    const qc_selection *selection;
    bool *flags;
    qc_name_set list;
    qc_dictionary kernels; /* the selection's, as OP.KERNEL */
} marking;

static bool is_selected(void *user, const qc_case_op *op, const qc_kernel *kernel) {
    const marking *marks = user;
    char start[QC_NAME_CAPACITY];
    (void)snprintf(start, sizeof start, "%s.%s", op->name, kernel->name);
    return qc_dictionary_find(&marks->kernels, start) != 0;
}

static void list_kernels(marking *marks) {
    for (size_t index = 0; index < marks->selection->count; index++) {
        const char *name = marks->selection->requests[index].name;
        const size_t op = strcspn(name, ".") + 1;
        char start[QC_NAME_CAPACITY];
        (void)snprintf(start, sizeof start, "%.*s", (int)(op + strcspn(name + op, ".")), name);
        qc_dictionary_add(&marks->kernels, start);
    }
}

static void mark(void *user, const qc_spec *spec) {
    marking *marks = user;
    char name[QC_NAME_CAPACITY];
    qc_spec_print(spec, name);
    qc_name_set_add(&marks->list, name);
    size_t index = qc_selection_find(marks->selection, name);
    if (index != QC_NO_REQUEST) {
        marks->flags[index] = true;
    }
}

bool *qc_selection_must_pass(const qc_selection *selection, const qc_catalogue *catalogue,
                             qc_name_set *list) {
    marking marks = {.selection = selection, .flags = qc_allocate(selection->count, sizeof(bool))};
    const bool is_known = list->count > 0;
    if (is_known) {
        list_kernels(&marks);
    }
    qc_suite_generate_wanted(catalogue, QC_SUITE_STANDARD, selection->version,
                             is_known ? is_selected : NULL, mark, &marks);
    *list = is_known ? *list : marks.list;
    qc_dictionary_free(&marks.kernels);
    return marks.flags;
}
