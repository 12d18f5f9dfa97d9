#include "reports/results/pipelines.h"

#include "reports/results/wording.h"
#include "util/memory.h"
#include "util/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void qc_compiled_add_statistic(qc_compiled *compiled, const char *name, double value) {
    if (*name && isfinite(value) && !qc_text_contains(name, "hash") &&
        !qc_compiled_statistic(compiled, name)) {
        compiled->statistics =
            qc_grow(compiled->statistics, compiled->statistic_count, sizeof(qc_figure));
        compiled->statistics[compiled->statistic_count++] = (qc_figure){qc_duplicate(name), value};
    }
}

const qc_figure *qc_compiled_statistic(const qc_compiled *compiled, const char *name) {
    for (size_t i = 0; i < compiled->statistic_count; i++) {
        if (strcmp(compiled->statistics[i].name, name) == 0) {
            return &compiled->statistics[i];
        }
    }
    return NULL;
}

static qc_compiled copy_compiled(const qc_compiled *from) {
    qc_compiled copy = {.seconds = from->seconds, .has_machine_code = from->has_machine_code};
    for (size_t i = 0; i < from->statistic_count; i++) {
        qc_compiled_add_statistic(&copy, from->statistics[i].name, from->statistics[i].value);
    }
    qc_strings_add_all(&copy.instructions, from->instructions.items);
    return copy;
}

static void free_compiled(qc_compiled *compiled) {
    for (size_t i = 0; i < compiled->statistic_count; i++) {
        free(compiled->statistics[i].name);
    }
    free(compiled->statistics);
    qc_strings_free(&compiled->instructions);
    *compiled = (qc_compiled){0};
}

static void free_pipeline(qc_pipeline_record *pipeline) {
    free(pipeline->name);
    free(pipeline->example);
    qc_strings_free(&pipeline->products);
    free_compiled(&pipeline->now);
    free_compiled(&pipeline->before);
}

qc_pipeline_record *qc_pipeline_list_add(qc_pipeline_list *list) {
    list->items = qc_grow(list->items, list->count, sizeof *list->items);
    list->items[list->count] = (qc_pipeline_record){0};
    return &list->items[list->count++];
}

void qc_pipeline_list_add_all(qc_pipeline_list *list, const qc_pipeline_list *from,
                              const char *example) {
    for (size_t i = 0; i < from->count; i++) {
        const qc_pipeline_record *original = &from->items[i];
        qc_pipeline_record *copy = qc_pipeline_list_add(list);
        copy->name = qc_duplicate(original->name);
        copy->example = qc_duplicate(original->example ? original->example : example);
        qc_strings_add_all(&copy->products, original->products.items);
        copy->now = copy_compiled(&original->now);
        copy->compared = original->compared;
        copy->before = copy_compiled(&original->before);
    }
}

/* Of shards' copies of one pipeline, one that was compared comes first. */
static int compare_pipelines(const void *left, const void *right) {
    const qc_pipeline_record *a = left;
    const qc_pipeline_record *b = right;
    int order = strcmp(a->name, b->name);
    order = order ? order : b->compared - a->compared;
    return order ? order : strcmp(qc_or_empty(a->example), qc_or_empty(b->example));
}

void qc_pipeline_list_sort(qc_pipeline_list *list) {
    if (list->count == 0) {
        return;
    }
    qsort(list->items, list->count, sizeof *list->items, compare_pipelines);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++) {
        if (strcmp(list->items[i].name, list->items[kept - 1].name) == 0) {
            free_pipeline(&list->items[i]);
        } else {
            list->items[kept++] = list->items[i];
        }
    }
    list->count = kept;
}

void qc_pipeline_list_compare(qc_pipeline_list *list, const qc_pipeline_list *old) {
    for (size_t i = 0, next = 0; i < list->count; i++) {
        qc_pipeline_record *pipeline = &list->items[i];
        while (next < old->count && strcmp(old->items[next].name, pipeline->name) < 0) {
            next++;
        }
        free_compiled(&pipeline->before);
        pipeline->compared =
            next < old->count && strcmp(old->items[next].name, pipeline->name) == 0;
        if (pipeline->compared) {
            pipeline->before = copy_compiled(&old->items[next].now);
        }
    }
}

void qc_pipeline_list_free(qc_pipeline_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free_pipeline(&list->items[i]);
    }
    free(list->items);
    *list = (qc_pipeline_list){0};
}
