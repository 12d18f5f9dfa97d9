#include "harness/explain/candidates.h"

#include "util/memory.h"

#include <stdlib.h>

typedef struct candidate_search {
    const qc_sample_list *anchors, *failures;
    qc_candidates found;
} candidate_search;

static void offer(candidate_search *search, qc_condition condition) {
    for (size_t i = 0; i < search->anchors->count; i++) {
        if (!qc_condition_holds(&condition, search->anchors->items[i]->values)) {
            return;
        }
    }
    qc_candidates *found = &search->found;
    found->items = qc_grow(found->items, found->count, sizeof condition);
    found->items[found->count++] = condition;
}

static void offer_either(candidate_search *search, qc_condition condition) {
    offer(search, condition);
    offer(search, qc_condition_opposite(condition));
}

static qc_condition on(size_t a, qc_test test, int64_t number, int64_t remainder) {
    return (qc_condition){test, false, (uint8_t)a, (uint8_t)a, number, remainder};
}

static int ascending(const void *left, const void *right) {
    const int64_t a = *(const int64_t *)left;
    const int64_t b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static void offer_thresholds(candidate_search *search, size_t a, const qc_quantity *quantity) {
    const bool has_least = quantity->kind == QC_QUANTITY_DATA && quantity->least > 0;
    const size_t count = search->failures->count;
    int64_t *values = qc_allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        values[i] = search->failures->items[i]->values[a];
    }
    qsort(values, count, sizeof *values, ascending);
    for (size_t i = 0; i < count; i++) {
        if (values[i] != QC_ABSENT && values[i] != QC_UNKNOWN &&
            (!has_least || values[i] >= quantity->least) &&
            (i == 0 || values[i] != values[i - 1])) {
            offer(search, on(a, QC_TEST_AT_LEAST, values[i], 0));
            offer(search, qc_condition_opposite(on(a, QC_TEST_AT_LEAST, values[i] + 1, 0)));
        }
    }
    free(values);
}

static void offer_remainders(candidate_search *search, size_t a) {
    static const int64_t divisors[] = {3, 4, 5, 6, 7, 8, 12, 16, 32, 64, 128, 256};
    offer(search, on(a, QC_TEST_REMAINDER, 2, 0));
    offer(search, on(a, QC_TEST_REMAINDER, 2, 1));
    for (size_t i = 0; i < QC_COUNT(divisors); i++) {
        const int64_t divisor = divisors[i];
        const bool is_tile = divisor == 4 || divisor == 8 || divisor == 16;
        offer_either(search, on(a, QC_TEST_REMAINDER, divisor, 0));
        for (int64_t rest = 1; rest < divisor && divisor <= 32; rest++) {
            offer(search, on(a, QC_TEST_REMAINDER, divisor, rest));
            if (is_tile && rest > 1 && rest < divisor - 1) {
                offer_either(search, on(a, QC_TEST_REMAINDER_AT_LEAST, divisor, rest));
            }
        }
    }
}

static void offer_values(candidate_search *search, size_t a, const qc_quantity *quantity) {
    const bool is_choice = quantity->kind == QC_QUANTITY_CHOICE;
    const int64_t first = search->anchors->items[0]->values[a];
    uint64_t seen = 0;
    for (size_t i = 0; i < search->anchors->count; i++) {
        const int64_t value = search->anchors->items[i]->values[a];
        seen |= value >= 0 && value < QC_ONE_OF_LIMIT ? UINT64_C(1) << value : 0;
    }
    if (first != QC_ABSENT && first != QC_UNKNOWN) {
        offer(search, on(a, QC_TEST_EQUALS, first, 0));
    }
    if (seen & (seen - 1) && (is_choice || __builtin_popcountll(seen) <= 3)) {
        offer(search, on(a, QC_TEST_ONE_OF, (int64_t)seen, 0));
    }
    /* That a switch is not on is said by its being off. */
    if (is_choice && quantity->usual_most - quantity->least < 2) {
        return;
    }
    const int64_t most = is_choice ? quantity->usual_most : 4;
    for (int64_t value = is_choice ? quantity->least : 0; value <= most; value++) {
        offer(search, qc_condition_opposite(on(a, QC_TEST_EQUALS, value, 0)));
    }
    if (quantity->kind == QC_QUANTITY_NUMBER) {
        offer(search, qc_condition_opposite(on(a, QC_TEST_EQUALS, -INT8_MIN, 0)));
        offer(search, qc_condition_opposite(on(a, QC_TEST_EQUALS, INT8_MIN, 0)));
    }
}

static void offer_relations(candidate_search *search, size_t a, size_t b) {
    qc_condition relation = {QC_TEST_ABOVE, false, (uint8_t)a, (uint8_t)b, 0, 0};
    offer_either(search, relation);
    relation.test = QC_TEST_MULTIPLE;
    offer_either(search, relation);
    relation.test = QC_TEST_TIMES;
    for (relation.number = 2; relation.number <= 4; relation.number++) {
        offer(search, relation);
    }
    relation.number = 1;
    if (a < b) {
        offer_either(search, relation);
    }
}

qc_candidates qc_candidates_for(const qc_quantities *quantities, const qc_sample_list *anchors,
                                const qc_sample_list *failures) {
    candidate_search search = {anchors, failures, {0}};
    for (size_t a = 0; a < quantities->count; a++) {
        const qc_quantity_kind kind = quantities->items[a].kind;
        if (kind != QC_QUANTITY_DATA) {
            offer_values(&search, a, &quantities->items[a]);
        }
        if (kind != QC_QUANTITY_CHOICE && kind != QC_QUANTITY_PAIR) {
            offer_thresholds(&search, a, &quantities->items[a]);
        }
        if (kind == QC_QUANTITY_SIZE || kind == QC_QUANTITY_SUMMARY) {
            offer_remainders(&search, a);
        } else if (kind == QC_QUANTITY_NUMBER) {
            offer(&search, on(a, QC_TEST_REMAINDER, 2, 0));
            offer(&search, on(a, QC_TEST_REMAINDER, 2, 1));
        }
        for (size_t b = 0; b < quantities->count; b++) {
            if (b != a && quantities->items[b].kind == kind &&
                (kind == QC_QUANTITY_SIZE || kind == QC_QUANTITY_NUMBER)) {
                offer_relations(&search, a, b);
            } else if (a < b && quantities->items[a].unit == QC_UNIT_LAYOUTS &&
                       quantities->items[b].unit == QC_UNIT_LAYOUTS) {
                offer_either(&search,
                             (qc_condition){QC_TEST_TIMES, false, (uint8_t)a, (uint8_t)b, 1, 0});
            }
        }
    }
    return search.found;
}
