#include "harness/fuzz/draws.h"

#include "cases/cases.h"
#include "util/memory.h"

#include <fnmatch.h>
#include <stdlib.h>

/* Enough for a pipeline's compilation to pay, and few enough to reach many pipelines. */
#define CASES_IN_A_ROW 32
#define PROGRAMS_IN_A_ROW 4
/* The suites have the large cases. Here one would use up the time of hundreds. */
#define MOST_SECONDS 0.25
/* After this many draws in a row that give nothing, there is taken to be nothing left. */
#define MAX_FRUITLESS_LISTS 3
#define MAX_FRUITLESS_PROGRAMS 5000
/* One case in this many is not steered, or a new fault behind a known one would never be met. */
#define UNSTEERED_SHARE 8

typedef struct drawn_case {
    qc_spec spec;
    uint64_t pipeline_order, order;
} drawn_case;

struct qc_draws {
    qc_draw_settings settings;
    qc_random random;
    bool has_programs, has_kernels;
    uint64_t program_index;
    size_t programs_in_a_row;

    /* The names that `standard` has, which would come again in each list. */
    qc_dictionary fixed;
    drawn_case *list;
    size_t count, next, in_a_row;
    uint64_t variation;
};

static bool is_wanted(const qc_draws *draws, const char *name) {
    const qc_strings *globs = draws->settings.globs;
    bool wanted = globs->count == 0;
    for (size_t i = 0; !wanted && i < globs->count; i++) {
        wanted = fnmatch(globs->items[i], name, 0) == 0;
    }
    return wanted;
}

static bool next_program(qc_draws *draws, const qc_fault_signature *avoided, size_t avoided_count,
                         qc_spec *spec) {
    const qc_draw_settings *settings = &draws->settings;
    char name[QC_NAME_CAPACITY];
    for (int tries = 0; tries < MAX_FRUITLESS_PROGRAMS; tries++) {
        if (!qc_program_draw(settings->catalogue, settings->features, settings->seed,
                             draws->program_index++, avoided, avoided_count, spec)) {
            return false;
        }
        qc_spec_print(spec, name);
        if (is_wanted(draws, name)) {
            return true;
        }
    }
    return false;
}

static void add_fixed(void *user, const qc_spec *spec) {
    qc_draws *draws = user;
    char name[QC_NAME_CAPACITY];
    qc_spec_print(spec, name);
    if (!qc_spec_is_program(spec) && is_wanted(draws, name)) {
        qc_dictionary_add(&draws->fixed, name);
    }
}

static void add_drawn(void *user, const qc_spec *spec) {
    qc_draws *draws = user;
    char name[QC_NAME_CAPACITY];
    qc_spec_print(spec, name);
    if (qc_spec_is_program(spec) || !is_wanted(draws, name) ||
        qc_dictionary_find(&draws->fixed, name) || qc_spec_cost(spec).seconds > MOST_SECONDS) {
        return;
    }
    draws->list = qc_grow(draws->list, draws->count, sizeof *draws->list);
    draws->list[draws->count++] =
        (drawn_case){*spec, qc_hash_number(draws->variation, qc_spec_pipeline_key(spec)),
                     qc_random_bits(&draws->random)};
}

static int compare_drawn(const void *left, const void *right) {
    const drawn_case *a = left;
    const drawn_case *b = right;
    if (a->pipeline_order != b->pipeline_order) {
        return a->pipeline_order < b->pipeline_order ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

/* Shuffled by pipeline, and within each. */
static bool draw_list(qc_draws *draws) {
    draws->count = draws->next = draws->in_a_row = 0;
    for (int tries = 0; draws->count == 0 && tries < MAX_FRUITLESS_LISTS; tries++) {
        draws->variation = qc_random_bits(&draws->random) | 1;
        qc_suite_vary(draws->settings.catalogue, draws->variation, add_drawn, draws);
    }
    if (draws->count) {
        qsort(draws->list, draws->count, sizeof *draws->list, compare_drawn);
    }
    return draws->count > 0;
}

static bool may_show_any(const qc_spec *spec, const qc_fault_signature *faults, size_t count) {
    bool may = false;
    for (size_t i = 0; !may && i < count; i++) {
        may = qc_spec_may_show(spec, &faults[i]);
    }
    return may;
}

static bool next_kernel_case(qc_draws *draws, const qc_fault_signature *avoided,
                             size_t avoided_count, qc_spec *spec) {
    while (draws->next < draws->count || draw_list(draws)) {
        const drawn_case *drawn = &draws->list[draws->next++];
        const bool continues = draws->next > 1 && drawn[-1].pipeline_order == drawn->pipeline_order;
        draws->in_a_row = continues ? draws->in_a_row + 1 : 1;
        draws->programs_in_a_row = continues ? draws->programs_in_a_row : 0;
        if (draws->in_a_row <= CASES_IN_A_ROW &&
            (drawn->order % UNSTEERED_SHARE == 0 ||
             !may_show_any(&drawn->spec, avoided, avoided_count))) {
            *spec = drawn->spec;
            return true;
        }
    }
    return false;
}

bool qc_draws_next(qc_draws *draws, const qc_fault_signature *avoided, size_t avoided_count,
                   qc_spec *spec) {
    if (draws->has_kernels &&
        (!draws->has_programs || draws->programs_in_a_row >= PROGRAMS_IN_A_ROW)) {
        draws->has_kernels = next_kernel_case(draws, avoided, avoided_count, spec);
        if (draws->has_kernels) {
            return true;
        }
    }
    draws->programs_in_a_row++;
    return draws->has_programs && next_program(draws, avoided, avoided_count, spec);
}

qc_draws *qc_draws_new(const qc_draw_settings *settings, qc_error *error) {
    qc_draws *draws = qc_allocate(1, sizeof *draws);
    draws->settings = *settings;
    draws->random = (qc_random){qc_hash_number(0, settings->seed)};
    qc_spec spec;
    draws->has_programs = next_program(draws, NULL, 0, &spec);
    draws->program_index = 0;
    if (settings->globs->count || !draws->has_programs) {
        qc_suite_generate(settings->catalogue, QC_SUITE_STANDARD, QC_SUITE_VERSION, add_fixed,
                          draws);
        draws->has_kernels = draws->fixed.count && draw_list(draws);
    }
    if (!draws->has_programs && !draws->has_kernels) {
        const bool runs_programs =
            qc_program_draw(settings->catalogue, settings->features, 0, 0, NULL, 0, &spec);
        qc_error_set(error,
                     "no case beyond the suites matches. A glob chooses ops or kernels, as %s",
                     runs_programs ? "'program.*' or 'conv.implicit*' does"
                                   : "'conv.*' does. Only the built-in backend runs programs");
        qc_draws_free(draws);
        return NULL;
    }
    return draws;
}

void qc_draws_free(qc_draws *draws) {
    if (draws) {
        qc_dictionary_free(&draws->fixed);
        free(draws->list);
        free(draws);
    }
}
