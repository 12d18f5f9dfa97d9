#include "harness/judge/compare.h"

#include <math.h>
#include <string.h>

/* Nearly every element has its range's lowest or highest value, and those are always accepted. */
static bool all_at_an_end(const qc_comparison *comparison, size_t count) {
    const qc_range range = comparison->range;
    if (range.lowest == range.highest) {
        return memcmp(comparison->actual, range.lowest,
                      qc_values_bytes(comparison->stage->output)) == 0;
    }
    if (!qc_type_is_code(comparison->stage->output->type)) {
        return false;
    }
    const int8_t *lowest = range.lowest;
    const int8_t *highest = range.highest;
    const int8_t *actual = comparison->actual;
    size_t others = 0;
    for (size_t index = 0; index < count; index++) {
        others += (actual[index] != lowest[index]) & (actual[index] != highest[index]);
    }
    return others == 0;
}

size_t qc_count_wrong(const qc_comparison *comparison) {
    const size_t count = qc_tensor_elements(comparison->stage->output);
    size_t wrong = 0;
    for (size_t index = all_at_an_end(comparison, count) ? count : 0; index < count; index++) {
        wrong += qc_is_wrong(comparison, index);
    }
    return wrong;
}

qc_answers qc_answers_at(const qc_comparison *comparison, size_t index) {
    return qc_ref_answers(comparison->stage, comparison->values, comparison->range, index);
}

static qc_interval nearest_at(const qc_comparison *comparison, size_t index, double actual) {
    const qc_type type = comparison->stage->output->type;
    const qc_interval whole = {qc_value_at(type, comparison->range.lowest, index),
                               qc_value_at(type, comparison->range.highest, index)};
    /* Only a wide range of codes can have a gap, and only a float outside its range be flushed. */
    if (qc_type_is_float(type) ? qc_interval_holds(whole, actual) : whole.high - whole.low <= 1) {
        return whole;
    }
    const qc_answers answers = qc_answers_at(comparison, index);
    return qc_answers_nearest(&answers, actual);
}

bool qc_is_wrong(const qc_comparison *comparison, size_t index) {
    const double actual = qc_value_at(comparison->stage->output->type, comparison->actual, index);
    return !qc_interval_holds(nearest_at(comparison, index, actual), actual);
}

qc_element qc_element_at(const qc_comparison *comparison, size_t index) {
    const qc_tensor *output = comparison->stage->output;
    const uint32_t row = (uint32_t)index / output->w;
    const uint32_t plane = row / output->h;
    const double actual = qc_value_at(output->type, comparison->actual, index);
    const qc_interval nearest = nearest_at(comparison, index, actual);
    return (qc_element){.index = index,
                        .n = plane / output->c,
                        .c = plane % output->c,
                        .h = row % output->h,
                        .w = (uint32_t)index % output->w,
                        .lowest = nearest.low,
                        .highest = nearest.high,
                        .actual = actual};
}

double qc_element_error(const qc_element *element) {
    return isnan(element->actual)
               ? INFINITY
               : fmax(element->lowest - element->actual, element->actual - element->highest);
}
