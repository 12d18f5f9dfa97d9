#include "reports/results/cause.h"

#include "reports/results/wording.h"
#include "util/dictionary.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

void qc_cause_free(qc_cause *cause) {
    free(cause->title);
    free(cause->symptom);
    qc_strings_free(&cause->conditions);
    qc_strings_free(&cause->evidence);
    free(cause->smallest);
    qc_strings_free(&cause->rerun);
    qc_strings_free(&cause->cases);
}

static bool are_same(const qc_cause *a, const qc_cause *b) {
    return strcmp(a->title, b->title) == 0 && a->checked == b->checked &&
           strcmp(qc_or_empty(a->symptom), qc_or_empty(b->symptom)) == 0;
}

void qc_causes_add(qc_causes *causes, const qc_cause *cause) {
    size_t index = 0;
    while (index < causes->count && !are_same(&causes->items[index], cause)) {
        index++;
    }
    if (index == causes->count) {
        qc_cause copy = {.title = qc_duplicate(cause->title),
                         .symptom = qc_duplicate(cause->symptom),
                         .checked = cause->checked,
                         .unsteady = cause->unsteady,
                         .smallest = qc_duplicate(cause->smallest)};
        qc_strings_add_all(&copy.conditions, cause->conditions.items);
        qc_strings_add_all(&copy.evidence, cause->evidence.items);
        qc_strings_add_all(&copy.rerun, cause->rerun.items);
        causes->items = qc_grow(causes->items, causes->count, sizeof copy);
        causes->items[causes->count++] = copy;
    }
    qc_strings_add_all(&causes->items[index].cases, cause->cases.items);
    causes->items[index].passes += cause->passes;
}

void qc_causes_add_all(qc_causes *causes, const qc_causes *others) {
    for (size_t i = 0; i < others->count; i++) {
        qc_causes_add(causes, &others->items[i]);
    }
}

static void add_untaken(qc_causes *causes, const qc_cause *cause, qc_dictionary *taken) {
    qc_cause rest = *cause;
    rest.cases = (qc_strings){0};
    for (size_t i = 0; i < cause->cases.count; i++) {
        const uint32_t known = taken->count;
        if (qc_dictionary_add(taken, cause->cases.items[i]) > known) {
            qc_strings_add(&rest.cases, cause->cases.items[i]);
        }
    }
    /* Both counted the passes of the same run. */
    for (size_t i = 0; i < causes->count; i++) {
        rest.passes = are_same(&causes->items[i], cause) ? 0 : rest.passes;
    }
    if (rest.cases.count) {
        qc_causes_add(causes, &rest);
    }
    qc_strings_free(&rest.cases);
}

void qc_causes_update(qc_causes *causes, const qc_causes *newer) {
    qc_causes updated = {0};
    qc_dictionary taken = {0};
    for (int round = 0; round < 4; round++) {
        const qc_causes *from = round % 2 ? causes : newer;
        for (size_t i = 0; i < from->count; i++) {
            if (from->items[i].checked == (round < 2)) {
                add_untaken(&updated, &from->items[i], &taken);
            }
        }
    }
    qc_dictionary_free(&taken);
    qc_causes_free(causes);
    *causes = updated;
}

void qc_causes_free(qc_causes *causes) {
    for (size_t i = 0; i < causes->count; i++) {
        qc_cause_free(&causes->items[i]);
    }
    free(causes->items);
    *causes = (qc_causes){0};
}
