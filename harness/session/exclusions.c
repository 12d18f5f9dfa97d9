#include "harness/session/exclusions.h"

#include "cases/random.h"
#include "cases/redraw.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Which cases have a facet value. */
enum { DRAWN = 1, KEPT = 2 };

typedef struct exclusion_count {
    qc_backend_limits *limits;
    qc_named_numbers values; /* by "OP.KERNEL KEY=VALUE" */
    const char *kernel;
    int64_t mark;
} exclusion_count;

static void note_limit(void *user, const char *name, int64_t value) {
    const exclusion_count *self = user;
    *qc_named_number(&qc_backend_limits_entry(self->limits, self->kernel)->stated, name) = value;
}

static void note_trait(void *entry, const char *trait) {
    ++*qc_named_number(&((qc_limits_entry *)entry)->changed, trait);
}

static void note_facet(void *user, const char *key, const char *value) {
    exclusion_count *self = user;
    char text[2 * QC_NAME_CAPACITY];
    (void)snprintf(text, sizeof text, "%s %s=%s", self->kernel, key, value);
    /* These only label the kernel, and a count of groups stands for no kind of case. */
    static const char *const ignored[] = {"op", "kernel", "family", "form", "groups"};
    for (size_t i = 0; i < QC_COUNT(ignored); i++) {
        if (strcmp(key, ignored[i]) == 0) {
            return;
        }
    }
    *qc_named_number(&self->values, text) |= self->mark;
}

static void note_drawn(qc_limits_entry *entry, const qc_spec *drawn, bool as_drawn) {
    char name[QC_NAME_CAPACITY];
    qc_spec_print(drawn, name);
    const uint64_t hash = entry->drawn_hash ? strtoull(entry->drawn_hash, NULL, 16) : 0;
    qc_replace(&entry->drawn_hash, "%016" PRIx64, qc_hash_text(hash, name));
    qc_replace(&entry->as_drawn, "%s%d", qc_or_empty(entry->as_drawn), as_drawn);
    entry->drawn++;
}

static bool is_same_case(const qc_spec *a, const qc_spec *b) {
    char names[2][QC_NAME_CAPACITY];
    qc_spec_print(a, names[0]);
    qc_spec_print(b, names[1]);
    return strcmp(names[0], names[1]) == 0;
}

static void note_case(void *user, const qc_spec *drawn) {
    exclusion_count *self = user;
    char *kernel = qc_format("%s.%s", drawn->op->name, drawn->kernel->name);
    qc_limits_entry *entry = qc_backend_limits_entry(self->limits, kernel);
    qc_spec redrawn = *drawn;
    const bool taken = qc_spec_redraw(&redrawn);
    const bool as_drawn = taken && is_same_case(drawn, &redrawn);
    note_drawn(entry, drawn, as_drawn);
    entry->declined += !taken;
    entry->redrawn += taken && !as_drawn;
    qc_redrawn_traits(drawn, taken ? &redrawn : NULL, note_trait, entry);
    self->kernel = kernel;
    self->mark = as_drawn ? DRAWN | KEPT : DRAWN;
    qc_spec_facets(drawn, note_facet, self);
    if (taken && !as_drawn) {
        self->mark = KEPT;
        qc_spec_facets(&redrawn, note_facet, self);
    }
    free(kernel);
}

static void note_stated_limits(exclusion_count *self, const qc_catalogue *catalogue) {
    for (const qc_case_op *const *op = qc_case_ops; *op; op++) {
        for (uint32_t i = 0; i < catalogue->kernel_count; i++) {
            const qc_kernel *kernel = catalogue->kernels[i];
            if (kernel->op == (*op)->kernel_op &&
                (!(*op)->has_recipe || catalogue->flags & QC_CATALOGUE_CHAINS)) {
                char *name = qc_format("%s.%s", (*op)->name, kernel->name);
                self->kernel = name;
                qc_kernel_limits(kernel, note_limit, self);
                free(name);
            }
        }
    }
}

qc_backend_limits *qc_exclusions_find(const qc_catalogue *catalogue, uint32_t version) {
    exclusion_count self = {.limits = qc_allocate(1, sizeof *self.limits)};
    self.limits->asked = catalogue->flags & QC_CATALOGUE_ASKED;
    note_stated_limits(&self, catalogue);
    qc_suite_generate_as_drawn(catalogue, QC_SUITE_STANDARD, version, note_case, &self);
    for (uint32_t i = 0; i < self.values.names.count; i++) {
        if (self.values.values[i] & DRAWN) {
            char *kernel = qc_duplicate(self.values.names.texts[i]);
            char *value = strchr(kernel, ' ');
            *value++ = '\0';
            qc_limits_entry *entry = qc_backend_limits_entry(self.limits, kernel);
            qc_strings_add(self.values.values[i] & KEPT ? &entry->kept : &entry->excluded, value);
            free(kernel);
        }
    }
    for (uint32_t i = 0; i < self.limits->kernels.count; i++) {
        qc_strings_sort(&self.limits->entries[i].kept);
        qc_strings_sort(&self.limits->entries[i].excluded);
    }
    qc_named_numbers_free(&self.values);
    return self.limits;
}
