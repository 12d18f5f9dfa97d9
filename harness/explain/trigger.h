/* What a case must have for a fault to show: conditions on its quantities, all of which hold. */
#ifndef QC_HARNESS_EXPLAIN_TRIGGER_H
#define QC_HARNESS_EXPLAIN_TRIGGER_H

#include "cases/quantities.h"

/* Experiments add one or two to those of a rule. */
#define QC_MOST_LEARNED_CONDITIONS 10
#define QC_TRIGGER_CAPACITY (QC_MOST_LEARNED_CONDITIONS + 2)
/* QC_TEST_ONE_OF lists values below this. */
#define QC_ONE_OF_LIMIT 63

typedef enum qc_test {
    QC_TEST_EQUALS,             /* a = number */
    QC_TEST_ONE_OF,             /* bit a of number is set */
    QC_TEST_AT_LEAST,           /* a >= number */
    QC_TEST_REMAINDER,          /* a % number = remainder */
    QC_TEST_REMAINDER_AT_LEAST, /* a % number >= remainder */
    /* These compare two quantities. */
    QC_TEST_TIMES,   /* a = number * b */
    QC_TEST_ABOVE,   /* a > b */
    QC_TEST_MULTIPLE /* a % b = 0 */
} qc_test;

typedef struct qc_condition {
    qc_test test;
    bool negated;
    uint8_t a, b; /* indices of quantities; b is a where the test has no other */
    int64_t number, remainder;
} qc_condition;

typedef struct qc_trigger {
    qc_condition conditions[QC_TRIGGER_CAPACITY];
    size_t count;
} qc_trigger;

/* A value that is unknown is given the benefit of the doubt. */
bool qc_condition_holds_for(const qc_condition *condition, int64_t a, int64_t b);

/* The same for 64 cases, as a mask. Learning spends most of its time here. */
uint64_t qc_condition_holds_for_64(const qc_condition *condition, const int64_t *a,
                                   const int64_t *b);

static inline bool qc_condition_holds(const qc_condition *condition, const int64_t *values) {
    return qc_condition_holds_for(condition, values[condition->a], values[condition->b]);
}

static inline qc_condition qc_condition_opposite(qc_condition condition) {
    condition.negated = !condition.negated;
    return condition;
}

/* About how many bits it takes to state. Of two conditions that fit alike, the shorter wins. */
double qc_condition_bits(const qc_quantities *quantities, const qc_condition *condition);

bool qc_trigger_holds(const qc_trigger *trigger, const int64_t *values);

/* Whether the condition with that index fails, and all the others hold. */
bool qc_trigger_lacks_only(const qc_trigger *trigger, size_t index, const int64_t *values);

/* Whether it has a condition on a value that is unknown. */
bool qc_trigger_is_in_doubt(const qc_trigger *trigger, const int64_t *values);

qc_trigger qc_trigger_without(const qc_trigger *trigger, size_t index);

static inline qc_trigger qc_trigger_with(qc_trigger trigger, qc_condition condition) {
    trigger.conditions[trigger.count++] = condition;
    return trigger;
}

bool qc_trigger_has(const qc_trigger *trigger, const qc_condition *condition);

/* In any order. */
bool qc_triggers_equal(const qc_trigger *a, const qc_trigger *b);

#endif
