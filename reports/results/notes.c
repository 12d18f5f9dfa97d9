/* What a reader must know to weigh a run. Every report shows these sentences. */
#include "reports/results/table.h"
#include "reports/results/wording.h"

#include <stdlib.h>
#include <string.h>

static void note_list(json_t *notes, const char *before, const json_t *strings, const char *after) {
    if (json_array_size(strings)) {
        char *text = qc_join(strings, " and ", 12);
        json_array_append_new(notes, qc_sentence("%s%s%s", before, text, after));
        free(text);
    }
}

static void note_shards(json_t *notes, const qc_results *results) {
    const json_t *shard = qc_results_member(results, "shard");
    if (json_is_object(shard)) {
        json_array_append_new(notes,
                              qc_sentence("This is shard %zu of %zu.", qc_count_at(shard, "index"),
                                          qc_count_at(shard, "count")));
    }
    const json_t *merged = qc_results_member(results, "merged_shards");
    const json_t *present = json_object_get(merged, "present");
    size_t count = qc_count_at(merged, "count");
    json_t *missing = json_array();
    size_t next = 0;
    for (size_t index = 1; index <= count; index++) {
        if ((size_t)json_integer_value(json_array_get(present, next)) == index) {
            next++;
        } else {
            json_array_append_new(missing, qc_sentence("%zu/%zu", index, count));
        }
    }
    note_list(notes, "Missing shards: ", missing, ".");
    json_decref(missing);
}

/* A note for each file, whose lines stand together in the list. */
static void note_unmatched(json_t *notes, const json_t *expectations) {
    const json_t *lines = json_object_get(expectations, "unmatched");
    size_t listed = json_array_size(lines);
    for (size_t first = 0, end = 0; first < listed; first = end) {
        const char *file = qc_string_at(json_array_get(lines, first), "file");
        json_t *places = json_array();
        for (; end < listed && strcmp(file, qc_string_at(json_array_get(lines, end), "file")) == 0;
             end++) {
            const json_t *line = json_array_get(lines, end);
            json_array_append_new(places,
                                  qc_sentence("%s:%zu (%.200s)", file, qc_count_at(line, "line"),
                                              qc_string_at(line, "text")));
        }
        char *text = qc_join(places, " and ", 3);
        json_array_append_new(notes, qc_sentence("Matches no case of this run: %s.", text));
        free(text);
        json_decref(places);
    }
    size_t count = qc_count_at(expectations, "unmatched_count");
    if (count > listed) {
        json_array_append_new(
            notes, qc_sentence("In all, %s lines match no case.", qc_number(count).text));
    }
}

void qc_results_find_notes(qc_results *results) {
    json_t *notes = json_array();
    const char *fault = qc_string_at(results->header, "fault");
    const char *library = qc_string_at(results->header, "backend_library");
    const json_t *expectations = qc_results_member(results, "expectations");
    if (*fault) {
        json_array_append_new(notes, qc_sentence("The fault %s was planted on purpose: these "
                                                 "results say nothing of the driver.",
                                                 fault));
    }
    note_list(notes, "Replaced shader modules: ",
              json_object_get(qc_results_member(results, "device"), "replaced_modules"), ".");
    if (*library) {
        json_array_append_new(
            notes,
            qc_sentence("The kernels under test are those of the backend %s (%s).",
                        qc_string_at(qc_results_member(results, "backend"), "name"), library));
    }
    note_list(notes, "Run with the backend options ", qc_results_member(results, "backend_options"),
              ".");
    note_shards(notes, results);
    note_list(notes, "In the earlier run and not in this one: ",
              json_object_get(qc_results_member(results, "against"), "lost_devices"), ".");
    note_list(notes, "There is no ", json_object_get(expectations, "absent_baselines"),
              ", so that folder expects no failure of this device.");
    /* A shard's lines may match in another shard. */
    if (!json_is_object(qc_results_member(results, "shard"))) {
        note_unmatched(notes, expectations);
    }
    json_object_set_new(results->header, "notes", notes);
}
