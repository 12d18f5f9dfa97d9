#include "harness/explain/title.h"

#include "cases/kernel.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static char *list_values(const qc_quantities *quantities, const qc_condition *condition) {
    qc_strings values = {0};
    for (int64_t value = 0; value < QC_ONE_OF_LIMIT; value++) {
        if ((uint64_t)condition->number >> value & 1) {
            char words[QC_VALUE_WORDS_CAPACITY];
            qc_quantity_spell(quantities, &quantities->items[condition->a], value, words);
            qc_strings_add(&values, words);
        }
    }
    char *list = qc_join(&values, " or ", QC_ONE_OF_LIMIT);
    qc_strings_free(&values);
    return list;
}

static char *remainder_words(const qc_condition *condition) {
    const int64_t divisor = condition->number;
    if (condition->test == QC_TEST_REMAINDER_AT_LEAST) {
        return qc_format("%" PRId64 " to %" PRId64 " past a multiple of %" PRId64,
                         condition->negated ? 0 : condition->remainder,
                         condition->negated ? condition->remainder - 1 : divisor - 1, divisor);
    }
    if (divisor == 2) {
        return qc_duplicate(condition->remainder ? "odd" : "even");
    }
    return condition->remainder
               ? qc_format("%" PRId64 " past a multiple of %" PRId64, condition->remainder, divisor)
               : qc_format("%sa multiple of %" PRId64, condition->negated ? "not " : "", divisor);
}

/* What follows "is". */
static char *predicate_words(const qc_quantities *quantities, const qc_condition *condition) {
    const char *negation = condition->negated ? "not " : "";
    const char *other = quantities->items[condition->b].name;
    char value[QC_VALUE_WORDS_CAPACITY];
    switch (condition->test) {
    case QC_TEST_EQUALS:
        qc_quantity_spell(quantities, &quantities->items[condition->a], condition->number, value);
        return qc_format("%s%s", negation, value);
    case QC_TEST_ONE_OF:
        return list_values(quantities, condition);
    case QC_TEST_AT_LEAST:
        return qc_format("at %s %" PRId64, condition->negated ? "most" : "least",
                         condition->number - condition->negated);
    case QC_TEST_TIMES:
        return condition->number == 1 ? qc_format("%sequal to %s", negation, other)
                                      : qc_format("%" PRId64 " times %s", condition->number, other);
    case QC_TEST_ABOVE:
        return qc_format("%s %s", condition->negated ? "at most" : "above", other);
    case QC_TEST_MULTIPLE:
        return qc_format("%sa multiple of %s", negation, other);
    default:
        return remainder_words(condition);
    }
}

static int by_quantity(const void *left, const void *right) {
    const qc_condition *a = left;
    const qc_condition *b = right;
    if (a->a != b->a || a->test != b->test) {
        return a->a != b->a ? a->a - b->a : (int)a->test - (int)b->test;
    }
    return a->negated != b->negated ? a->negated - b->negated
                                    : (a->number > b->number) - (a->number < b->number);
}

qc_strings qc_trigger_words(const qc_study *study, const qc_trigger *trigger) {
    qc_trigger sorted = *trigger;
    qsort(sorted.conditions, sorted.count, sizeof *sorted.conditions, by_quantity);
    qc_strings texts = {0};
    for (size_t i = 0; i < sorted.count; i++) {
        const qc_condition *condition = &sorted.conditions[i];
        const char *name = study->quantities.items[condition->a].name;
        const bool is_range = i + 1 < sorted.count && condition[1].a == condition->a &&
                              condition->test == QC_TEST_AT_LEAST &&
                              condition[1].test == QC_TEST_AT_LEAST;
        char *predicate = is_range ? qc_format("from %" PRId64 " to %" PRId64, condition->number,
                                               condition[1].number - 1)
                                   : predicate_words(&study->quantities, condition);
        qc_sentences_add(&texts, "%s is %s", name, predicate);
        free(predicate);
        i += is_range;
    }
    return texts;
}

char *qc_study_subject(const qc_study *study) {
    const qc_case_op *op = study->quantities.op;
    return op->tests_compiler
               ? qc_format("the %s %s", op->name, qc_kernel_family(study->quantities.kernels[0]))
               : qc_duplicate(op->name);
}

static bool shows_seldom(const qc_check *check) {
    return 4 * check->inside_failed < 3 * check->inside;
}

static char *make_title(const qc_study *study, const qc_hypothesis *hypothesis,
                        const qc_check *check, const qc_strings *subjects,
                        const qc_strings *conditions) {
    qc_sample_list failures = qc_study_failures_of(study, hypothesis);
    qc_wrong_traits *traits = qc_sample_list_traits(&failures);
    char *symptom = qc_wrong_place_words(traits, failures.count);
    char *subject = qc_join(subjects, " and ", 6);
    char *where = qc_join(conditions, " and ", QC_TRIGGER_CAPACITY);
    char *title = qc_format(
        "%s%s in %s%s%s",
        symptom ? symptom : qc_symptom_words(qc_lab_symptom(study->lab, hypothesis->symptom)),
        study->repeat                           ? ", not every time,"
        : symptom && strstr(symptom, " where ") ? ","
                                                : "",
        subject, *where ? " where " : "", where);
    *title = (char)toupper((unsigned char)*title);
    qc_strings clauses = {0};
    qc_wrong_value_words(traits, failures.count, &clauses);
    if (shows_seldom(check)) {
        qc_strings_add(&clauses, "only some cases show it");
    } else if (!*where && check->confirmed) {
        qc_strings_add(&clauses, "no size or option was found to avoid it");
    }
    for (size_t i = 0; i < clauses.count; i++) {
        qc_replace(&title, "%s; %s", title, clauses.items[i]);
    }
    qc_strings_free(&clauses);
    free(where);
    free(subject);
    free(symptom);
    free(traits);
    qc_sample_list_free(&failures);
    return title;
}

static void tell_check(const qc_hypothesis *hypothesis, const qc_check *check,
                       qc_strings *evidence) {
    const char *verdict = check->confirmed ? "Checked" : "Not checked";
    if (check->inside + check->outside == 0) {
        qc_strings_add(evidence, "Not checked: experiments suggest this rule, but no new case "
                                 "tested it. If time ran out, give `explain` more --seconds.");
    } else if (hypothesis->trigger.count == 0) {
        qc_sentences_add(evidence, "%s: %zu of %s failed, whose sizes and options were drawn anew.",
                         verdict, check->inside_failed, qc_counted(check->inside, "new case").text);
    } else {
        qc_sentences_add(evidence,
                         "%s: of new cases, %zu of %zu that meet this rule failed, and %zu of %zu "
                         "that lack one of its conditions.",
                         verdict, check->inside_failed, check->inside, check->outside_failed,
                         check->outside);
    }
    if (check->inside > 0 && !check->contrasted) {
        qc_strings_add(evidence, "One of its conditions could not be taken away alone.");
    }
}

/* For a fault that only some cases show: the kinds of data on which most do. */
static void tell_best_data(const qc_study *study, const qc_hypothesis *hypothesis, size_t index,
                           qc_strings *evidence) {
    const qc_quantity *data = &study->quantities.items[index];
    qc_strings kinds = {0};
    for (int64_t kind = data->least; kind <= data->usual_most; kind++) {
        size_t ran = 0;
        size_t failed = 0;
        for (size_t i = 0; i < study->samples.count; i++) {
            const qc_sample *sample = study->samples.items[i];
            if (sample->values[index] == kind &&
                qc_trigger_holds(&hypothesis->trigger, sample->values)) {
                ran++;
                failed += qc_hypothesis_covers(hypothesis, sample);
            }
        }
        if (failed >= 4 && 4 * failed >= 3 * ran) {
            qc_sentences_add(&kinds, "%s (%zu of %zu)",
                             data->word(&study->quantities, data->which, kind), failed, ran);
        }
    }
    if (kinds.count) {
        char *list = qc_join(&kinds, " or ", 4);
        qc_sentences_add(evidence, "Most such cases fail where the data is %s.", list);
        free(list);
    }
    qc_strings_free(&kinds);
}

qc_cause qc_hypothesis_describe(const qc_study *study, const qc_hypothesis *hypothesis,
                                const qc_check *check, const qc_strings *subjects) {
    qc_cause cause = {.symptom = qc_duplicate(qc_lab_symptom(study->lab, hypothesis->symptom)->key),
                      .checked = check->confirmed,
                      .unsteady = study->repeat > 0,
                      .conditions = qc_trigger_words(study, &hypothesis->trigger)};
    cause.title = make_title(study, hypothesis, check, subjects, &cause.conditions);
    tell_check(hypothesis, check, &cause.evidence);
    for (size_t i = 0; i < study->quantities.count && shows_seldom(check); i++) {
        if (study->quantities.items[i].is_kind_of_data) {
            tell_best_data(study, hypothesis, i, &cause.evidence);
        }
    }
    if (hypothesis->smallest) {
        char name[QC_NAME_CAPACITY];
        qc_spec_print(&hypothesis->smallest->spec, name);
        cause.smallest = qc_duplicate(name);
    }
    if (cause.smallest && study->repeat) {
        qc_strings_add_all(&cause.rerun, (const char *[]){cause.smallest, "--repeat", NULL});
        qc_sentences_add(&cause.rerun, "%u", study->repeat);
    }
    return cause;
}
