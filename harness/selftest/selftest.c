#include "harness/selftest/selftest.h"

#include "util/memory.h"

#include <stdlib.h>

#define SLOW_SECONDS 0.02
#define EARLY_CASES 16

/* The cheapest catch comes first: probes compile fastest, one case of a kernel shows most faults in
 * it, its next few meet most of its schemes, and large cases run longest. */
typedef enum priority {
    PRIORITY_PROBES,
    PRIORITY_FIRSTS,
    PRIORITY_EARLY,
    PRIORITY_QUICK,
    PRIORITY_SLOW,
    PRIORITY_COUNT
} priority;

typedef struct ordering {
    qc_selection *cases;
    priority now;
    const qc_kernel *previous;
    size_t position; /* among the cases of that kernel */
} ordering;

static priority priority_of(const qc_spec *spec, size_t position) {
    if (qc_spec_tests_compiler(spec)) {
        return PRIORITY_PROBES;
    }
    if (qc_spec_cost(spec).seconds > SLOW_SECONDS) {
        return PRIORITY_SLOW;
    }
    if (position == 0) {
        return PRIORITY_FIRSTS;
    }
    return position < EARLY_CASES ? PRIORITY_EARLY : PRIORITY_QUICK;
}

static void add_if_due(void *user, const qc_spec *spec) {
    ordering *order = user;
    order->position = spec->kernel == order->previous ? order->position + 1 : 0;
    if (priority_of(spec, order->position) == order->now) {
        qc_selection_add(order->cases, spec);
    }
    order->previous = spec->kernel;
}

void qc_selftest_begin(qc_selftest *test, const qc_session *session, const qc_target *target) {
    *test = (qc_selftest){.session = session, .target = target};
    for (ordering order = {.cases = &test->cases}; order.now < PRIORITY_COUNT; order.now++) {
        qc_suite_generate(session->catalogue, QC_SUITE_SMOKE, QC_SUITE_VERSION, add_if_due, &order);
    }
    test->known = qc_allocate(test->cases.count, sizeof *test->known);
}

void qc_selftest_end(qc_selftest *test) {
    free(test->known);
    qc_dictionary_free(&test->module_hashes);
    qc_selection_free(&test->cases);
}
