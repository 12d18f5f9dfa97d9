#include "harness/explain/wrong_values.h"

#include "reports/results/group.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <math.h>
#include <stddef.h>

/* Fewer failures may agree by chance. */
#define LEAST_WITNESSES 8

enum { FIRST_ROW, LAST_ROW, FIRST_COLUMN, LAST_COLUMN, FIRST_CHANNEL, LAST_CHANNEL, PLACES };

/* `bins` has a bit for each of `count` bins that holds a wrong element. */
static void note_ends(qc_wrong_traits *traits, int first, uint64_t bins, size_t count, bool exact) {
    for (int end = 0; end < 2 && count > 1 && count <= 64; end++) {
        if (bins != UINT64_C(1) << (end ? count - 1 : 0)) {
            traits->escaped |= 1 << (first + end);
        } else if (exact) {
            traits->confined |= 1 << (first + end);
        }
    }
}

static void note_places(qc_wrong_traits *traits, const qc_wrong_values *values) {
    uint64_t rows = 0;
    uint64_t columns = 0;
    uint64_t channels = 0;
    for (uint32_t cell = 0; cell < values->rows * values->columns; cell++) {
        rows |= (uint64_t)(values->map[cell] > 0) << cell / values->columns % 64;
        columns |= (uint64_t)(values->map[cell] > 0) << cell % values->columns % 64;
    }
    for (size_t bin = 0; bin < values->channel_bin_count; bin++) {
        channels |= (uint64_t)(values->channels[bin] > 0) << bin;
    }
    note_ends(traits, FIRST_ROW, rows, values->rows, values->rows == values->shape[2]);
    note_ends(traits, FIRST_COLUMN, columns, values->columns, values->columns == values->shape[3]);
    note_ends(traits, FIRST_CHANNEL, channels, values->channel_bin_count,
              values->channels_per_bin == 1);
}

static void note_value(double *common, double value, bool is_first) {
    *common = is_first || *common == value ? value : NAN;
}

qc_severity qc_severity_of(uint32_t patterns) {
    if (patterns & UINT32_C(1) << QC_PATTERN_OFF_BY_ONE) {
        return QC_SEVERITY_OFF_BY_ONE;
    }
    return patterns & UINT32_C(1) << QC_PATTERN_UNWRITTEN ? QC_SEVERITY_UNWRITTEN
                                                          : QC_SEVERITY_WRONG;
}

qc_wrong_traits qc_wrong_traits_of(const qc_mismatch *mismatch) {
    qc_wrong_traits traits = {0};
    if (!mismatch) {
        return traits;
    }
    traits.first_pattern = mismatch->patterns[0].id;
    traits.wrong = mismatch->wrong;
    for (size_t i = 0; i < mismatch->pattern_count; i++) {
        traits.patterns |= UINT32_C(1) << mismatch->patterns[i].id;
    }
    if (mismatch->kind != QC_MISMATCH_VALUES) {
        return traits;
    }
    note_places(&traits, &mismatch->values);
    traits.has_values = mismatch->values.first_count > 0;
    for (size_t i = 0; i < mismatch->values.first_count; i++) {
        const qc_wrong_element *element = &mismatch->values.first[i];
        const bool high = element->actual > element->highest;
        const double expected = high ? element->highest : element->lowest;
        note_value(&traits.actual, element->actual, i == 0);
        note_value(&traits.expected, expected, i == 0);
        note_value(&traits.error, element->actual - expected, i == 0);
        note_value(&traits.direction, isnan(element->actual) ? NAN : high ? 1.0 : -1.0, i == 0);
    }
    return traits;
}

/* Among those that most failures show, the one that most of them put first. A handful of wrong
 * elements shows no pattern, so only the failures with more are asked, if there are enough. */
static qc_pattern_id common_pattern(const qc_wrong_traits *failures, size_t count) {
    size_t large = 0;
    for (size_t i = 0; i < count; i++) {
        large += failures[i].wrong >= 8;
    }
    size_t asked = 0;
    size_t cases[QC_PATTERN_COUNT] = {0};
    size_t leads[QC_PATTERN_COUNT] = {0};
    for (size_t i = 0; i < count; i++) {
        if (large < LEAST_WITNESSES || failures[i].wrong >= 8) {
            asked++;
            leads[failures[i].first_pattern]++;
            for (uint32_t rest = failures[i].patterns; rest; rest &= rest - 1) {
                cases[__builtin_ctz(rest)]++;
            }
        }
    }
    qc_pattern_id best = QC_PATTERN_NONE;
    for (qc_pattern_id id = 1; id < QC_PATTERN_EVERYWHERE; id++) {
        /* A region is no pattern of a case in which it is the whole output. */
        const bool is_region = id >= QC_PATTERN_SATURATED && id <= QC_PATTERN_LATER_ROWS;
        const bool is_common = cases[id] > 0 && 20 * cases[id] >= (is_region ? 15U : 18U) * asked;
        if (is_common && (!best || leads[id] > leads[best])) {
            best = id;
        }
    }
    return best;
}

char *qc_wrong_place_words(const qc_wrong_traits *failures, size_t count) {
    static const char *const places[PLACES] = {"the first row",     "the last row",
                                               "the first column",  "the last column",
                                               "the first channel", "the last channel"};
    qc_strings found = {0};
    for (int place = 0; place < PLACES; place++) {
        size_t confined = 0;
        size_t escaped = 0;
        for (size_t i = 0; i < count; i++) {
            confined += failures[i].confined >> place & 1;
            escaped += failures[i].escaped >> place & 1;
        }
        if (confined >= LEAST_WITNESSES && 30 * escaped <= confined) {
            qc_strings_add(&found, places[place]);
        }
    }
    const qc_pattern_id pattern = common_pattern(failures, count);
    char *words = pattern ? qc_duplicate(qc_group_pattern_text(pattern)) : NULL;
    for (size_t i = 0; i < found.count; i++) {
        const char *start = pattern == QC_PATTERN_UNWRITTEN ? words : "errors";
        qc_replace(&words, "%s %s %s", i ? words : start, i ? "of" : "in", found.items[i]);
    }
    qc_strings_free(&found);
    return words;
}

/* The value of that member which nearly all of the failures have, or NaN. */
static double common_value(const qc_wrong_traits *failures, size_t count, size_t member) {
    double leader = NAN;
    size_t margin = 0;
    size_t agreeing = 0;
    size_t asked = 0;
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < count; i++) {
            const double value = *(const double *)((const char *)&failures[i] + member);
            if (!failures[i].has_values) {
                continue;
            }
            if (round == 1) {
                asked++;
                agreeing += value == leader;
            } else if (margin == 0 || value == leader) {
                leader = value;
                margin++;
            } else {
                margin--;
            }
        }
    }
    return agreeing >= LEAST_WITNESSES && 30 * (asked - agreeing) <= asked ? leader : NAN;
}

void qc_wrong_value_words(const qc_wrong_traits *failures, size_t count, qc_strings *clauses) {
    const double actual = common_value(failures, count, offsetof(qc_wrong_traits, actual));
    const double expected = common_value(failures, count, offsetof(qc_wrong_traits, expected));
    const double error = common_value(failures, count, offsetof(qc_wrong_traits, error));
    const double direction = common_value(failures, count, offsetof(qc_wrong_traits, direction));
    if (!isnan(actual) && !isnan(expected)) {
        qc_sentences_add(clauses, "the wrong values are %.10g and should be %.10g", actual,
                         expected);
    } else if (!isnan(actual)) {
        qc_sentences_add(clauses, "the wrong values are %.10g", actual);
    } else if (!isnan(expected)) {
        qc_sentences_add(clauses, "the wrong values should be %.10g", expected);
    } else if (!isnan(error)) {
        qc_sentences_add(clauses, "the wrong values are %.10g too %s", fabs(error),
                         error > 0 ? "high" : "low");
    } else if (!isnan(direction)) {
        qc_sentences_add(clauses, "the wrong values are too %s", direction > 0 ? "high" : "low");
    }
}

static void count_patterns(const qc_wrong_traits *failures, size_t count, double *counts) {
    for (size_t i = 0; i < count; i++) {
        /* Small errors say more than where they lie does. */
        const uint32_t small = failures[i].patterns & UINT32_C(1) << QC_PATTERN_OFF_BY_ONE;
        counts[QC_PATTERN_NONE] += !failures[i].patterns;
        for (uint32_t rest = small ? small : failures[i].patterns; rest; rest &= rest - 1) {
            counts[__builtin_ctz(rest)]++;
        }
    }
}

double qc_wrong_likeness(const qc_wrong_traits *a, size_t a_count, const qc_wrong_traits *b,
                         size_t b_count) {
    double first[QC_PATTERN_COUNT] = {0};
    double second[QC_PATTERN_COUNT] = {0};
    count_patterns(a, a_count, first);
    count_patterns(b, b_count, second);
    return qc_pattern_likeness(first, second);
}
