#include "harness/explain/trigger.h"

static inline bool passes_test(const qc_condition *condition, int64_t a, int64_t b) {
    const int64_t number = condition->number;
    switch (condition->test) {
    case QC_TEST_EQUALS:
        return a == number;
    case QC_TEST_ONE_OF:
        return a >= 0 && a < QC_ONE_OF_LIMIT && (uint64_t)number >> a & 1;
    case QC_TEST_AT_LEAST:
        return a >= number;
    case QC_TEST_REMAINDER:
        return (a - condition->remainder) % number == 0;
    case QC_TEST_REMAINDER_AT_LEAST:
        return a % number >= condition->remainder;
    case QC_TEST_TIMES:
        return a == number * b;
    case QC_TEST_ABOVE:
        return a > b;
    case QC_TEST_MULTIPLE:
        return b > 0 && a % b == 0;
    }
    return false;
}

static inline bool holds(const qc_condition *condition, int64_t a, int64_t b) {
    if (a == QC_UNKNOWN || b == QC_UNKNOWN) {
        return true;
    }
    return (a != QC_ABSENT && b != QC_ABSENT && passes_test(condition, a, b)) != condition->negated;
}

bool qc_condition_holds_for(const qc_condition *condition, int64_t a, int64_t b) {
    return holds(condition, a, b);
}

uint64_t qc_condition_holds_for_64(const qc_condition *condition, const int64_t *a,
                                   const int64_t *b) {
    uint64_t mask = 0;
    for (int i = 0; i < 64; i++) {
        mask |= (uint64_t)holds(condition, a[i], b[i]) << i;
    }
    return mask;
}

static double equality_bits(const qc_quantity *quantity, const qc_condition *condition) {
    if (quantity->kind == QC_QUANTITY_CHOICE) {
        return condition->negated ? 5.5 : 4;
    }
    /* After a ReLU, the least code is the usual zero point. */
    if (condition->number == quantity->plain ||
        (quantity->kind == QC_QUANTITY_NUMBER && condition->number == INT8_MIN)) {
        return condition->negated ? 6.5 : 5;
    }
    return (condition->negated ? 10 : 7) + (condition->number > 16 ? 2 : 0);
}

static double relation_bits(const qc_quantities *quantities, const qc_condition *condition) {
    const qc_unit a = quantities->items[condition->a].unit;
    const qc_unit b = quantities->items[condition->b].unit;
    const bool spatial = a >= QC_UNIT_PIXELS && b >= QC_UNIT_PIXELS;
    const double strangeness = a == b && a != QC_UNIT_NONE ? 0 : spatial ? 2 : 6;
    if (condition->test == QC_TEST_MULTIPLE) {
        return 14 + strangeness;
    }
    if (condition->test == QC_TEST_ABOVE) {
        return 9.5 + strangeness;
    }
    return (condition->test == QC_TEST_TIMES && condition->number == 1 ? 8.5 : 11) + strangeness;
}

static double test_bits(const qc_quantities *quantities, const qc_condition *condition) {
    const qc_quantity *quantity = &quantities->items[condition->a];
    const int64_t number = condition->number;
    switch (condition->test) {
    case QC_TEST_EQUALS:
        return equality_bits(quantity, condition);
    case QC_TEST_ONE_OF:
        return quantity->kind == QC_QUANTITY_CHOICE
                   ? 3 + 1.5 * __builtin_popcountll((uint64_t)number)
                   : 5 + 4.0 * __builtin_popcountll((uint64_t)number);
    case QC_TEST_AT_LEAST:
        return (number == quantity->plain + 1 ? 5.5 : 7.5) + (condition->negated ? 0.25 : 0);
    case QC_TEST_REMAINDER:
        return (number & (number - 1) ? 9 : 7) + (condition->remainder && number > 2 ? 3 : 0);
    case QC_TEST_REMAINDER_AT_LEAST:
        return 13;
    default:
        return relation_bits(quantities, condition);
    }
}

double qc_condition_bits(const qc_quantities *quantities, const qc_condition *condition) {
    const qc_quantity_kind kind = quantities->items[condition->a].kind;
    const qc_quantity *other = &quantities->items[condition->b];
    /* A size that follows from others, as the dilated window does, is harder to picture. */
    const bool is_indirect =
        kind == QC_QUANTITY_SIZE && (!quantities->items[condition->a].set || !other->set);
    const double derived = kind == QC_QUANTITY_DATA      ? 5
                           : is_indirect                 ? 3
                           : kind == QC_QUANTITY_SUMMARY ? 1.5
                                                         : 0;
    /* Ties go to the quantity that is listed first. */
    return test_bits(quantities, condition) + derived + 0.001 * (condition->a + condition->b);
}

bool qc_trigger_holds(const qc_trigger *trigger, const int64_t *values) {
    return qc_trigger_lacks_only(trigger, trigger->count, values);
}

bool qc_trigger_lacks_only(const qc_trigger *trigger, size_t index, const int64_t *values) {
    for (size_t i = 0; i < trigger->count; i++) {
        if (qc_condition_holds(&trigger->conditions[i], values) == (i == index)) {
            return false;
        }
    }
    return true;
}

bool qc_trigger_is_in_doubt(const qc_trigger *trigger, const int64_t *values) {
    for (size_t i = 0; i < trigger->count; i++) {
        if (values[trigger->conditions[i].a] == QC_UNKNOWN) {
            return true;
        }
    }
    return false;
}

qc_trigger qc_trigger_without(const qc_trigger *trigger, size_t index) {
    qc_trigger shorter = *trigger;
    shorter.conditions[index] = shorter.conditions[--shorter.count];
    return shorter;
}

bool qc_trigger_has(const qc_trigger *trigger, const qc_condition *condition) {
    for (size_t i = 0; i < trigger->count; i++) {
        const qc_condition *own = &trigger->conditions[i];
        if (own->test == condition->test && own->negated == condition->negated &&
            own->a == condition->a && own->b == condition->b && own->number == condition->number &&
            own->remainder == condition->remainder) {
            return true;
        }
    }
    return false;
}

bool qc_triggers_equal(const qc_trigger *a, const qc_trigger *b) {
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++) {
        equal = qc_trigger_has(b, &a->conditions[i]);
    }
    return equal;
}
