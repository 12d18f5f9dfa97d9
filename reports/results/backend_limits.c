#include "reports/results/backend_limits.h"

#include "util/memory.h"

#include <stdlib.h>

int64_t *qc_named_number(qc_named_numbers *numbers, const char *name) {
    const uint32_t count = numbers->names.count;
    const uint32_t number = qc_dictionary_add(&numbers->names, name);
    if (number > count) {
        numbers->values = qc_grow(numbers->values, count, sizeof *numbers->values);
        numbers->values[count] = 0;
    }
    return &numbers->values[number - 1];
}

const int64_t *qc_named_number_find(const qc_named_numbers *numbers, const char *name) {
    const uint32_t number = qc_dictionary_find(&numbers->names, name);
    return number ? &numbers->values[number - 1] : NULL;
}

static void copy_numbers(qc_named_numbers *to, const qc_named_numbers *from) {
    for (uint32_t i = 0; i < from->names.count; i++) {
        *qc_named_number(to, from->names.texts[i]) = from->values[i];
    }
}

void qc_named_numbers_free(qc_named_numbers *numbers) {
    qc_dictionary_free(&numbers->names);
    free(numbers->values);
}

qc_limits_entry *qc_backend_limits_entry(qc_backend_limits *limits, const char *kernel) {
    const uint32_t count = limits->kernels.count;
    const uint32_t number = qc_dictionary_add(&limits->kernels, kernel);
    if (number > count) {
        limits->entries = qc_grow(limits->entries, count, sizeof *limits->entries);
        limits->entries[count] = (qc_limits_entry){0};
    }
    return &limits->entries[number - 1];
}

const qc_limits_entry *qc_backend_limits_find(const qc_backend_limits *limits, const char *kernel) {
    static const qc_limits_entry none;
    const uint32_t number = qc_dictionary_find(&limits->kernels, kernel);
    return number ? &limits->entries[number - 1] : &none;
}

qc_backend_limits *qc_backend_limits_copy(const qc_backend_limits *limits) {
    if (!limits) {
        return NULL;
    }
    qc_backend_limits *copy = qc_allocate(1, sizeof *copy);
    copy->asked = limits->asked;
    for (uint32_t i = 0; i < limits->kernels.count; i++) {
        const qc_limits_entry *from = &limits->entries[i];
        qc_limits_entry *to = qc_backend_limits_entry(copy, limits->kernels.texts[i]);
        to->drawn = from->drawn;
        to->redrawn = from->redrawn;
        to->declined = from->declined;
        copy_numbers(&to->stated, &from->stated);
        copy_numbers(&to->changed, &from->changed);
        qc_strings_add_all(&to->kept, from->kept.items);
        qc_strings_add_all(&to->excluded, from->excluded.items);
        to->drawn_hash = qc_duplicate(from->drawn_hash);
        to->as_drawn = qc_duplicate(from->as_drawn);
    }
    return copy;
}

void qc_backend_limits_free(qc_backend_limits *limits) {
    if (!limits) {
        return;
    }
    for (uint32_t i = 0; i < limits->kernels.count; i++) {
        qc_named_numbers_free(&limits->entries[i].stated);
        qc_named_numbers_free(&limits->entries[i].changed);
        qc_strings_free(&limits->entries[i].kept);
        qc_strings_free(&limits->entries[i].excluded);
        free(limits->entries[i].drawn_hash);
        free(limits->entries[i].as_drawn);
    }
    qc_dictionary_free(&limits->kernels);
    free(limits->entries);
    free(limits);
}
