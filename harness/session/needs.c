#include "harness/session/needs.h"

#include "util/memory.h"

typedef enum need_state { UNTRIED, NEEDED, NOT_NEEDED } need_state;

struct qc_needs {
    qc_pass_test *passes;
    void *user;
    qc_spec failure;
    qc_quantities quantities;
    int64_t values[QC_MAX_QUANTITIES];
    need_state states[QC_MAX_QUANTITIES];
};

static void start_from(qc_needs *needs, const qc_spec *failure) {
    *needs = (qc_needs){.passes = needs->passes, .user = needs->user, .failure = *failure};
    qc_quantities_make(&needs->quantities, failure);
    qc_quantities_measure(&needs->quantities, failure, QC_NAMED_STAGE, NULL, needs->values);
}

qc_needs *qc_needs_new(const qc_spec *failure, qc_pass_test *passes, void *user) {
    if (!failure->op->sizes || failure->given.named) {
        return NULL;
    }
    qc_needs *needs = qc_clone(&(qc_needs){.passes = passes, .user = user}, sizeof *needs);
    start_from(needs, failure);
    return needs;
}

/* Whether that value takes the thing away altogether. A size that is merely smaller does not. */
static bool is_removal(const qc_quantity *quantity, int64_t value) {
    const bool is_size = quantity->kind == QC_QUANTITY_SIZE || quantity->kind == QC_QUANTITY_PAIR;
    const bool is_switch = quantity->kind == QC_QUANTITY_CHOICE && quantity->usual_most == 1;
    return quantity->set && (is_size ? value == quantity->plain : is_switch && value != QC_ABSENT);
}

static bool is_needed(qc_needs *needs, size_t index, int64_t value) {
    if (needs->states[index] == UNTRIED) {
        const qc_quantity *quantity = &needs->quantities.items[index];
        qc_spec without = needs->failure;
        const bool passes = quantity->set(&needs->quantities, &without, quantity->which, value) &&
                            qc_spec_settle(&without) && needs->passes(needs->user, &without);
        needs->states[index] = passes ? NEEDED : NOT_NEEDED;
    }
    return needs->states[index] == NEEDED;
}

bool qc_needs_are_met(qc_needs *needs, const qc_spec *smaller) {
    /* A chain has become one of its stages, which has other sizes. */
    if (smaller->op != needs->failure.op) {
        start_from(needs, smaller);
        return true;
    }
    int64_t values[QC_MAX_QUANTITIES];
    qc_quantities_measure(&needs->quantities, smaller, QC_NAMED_STAGE, NULL, values);
    for (size_t i = 0; i < needs->quantities.count; i++) {
        if (values[i] != needs->values[i] && is_removal(&needs->quantities.items[i], values[i]) &&
            is_needed(needs, i, values[i])) {
            return false;
        }
    }
    return true;
}
