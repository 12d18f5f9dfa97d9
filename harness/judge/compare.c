#include "harness/judge/compare.h"

#include <math.h>

size_t qc_count_wrong(const qc_comparison *comparison) {
    const size_t count = qc_tensor_elements(comparison->stage->output);
    size_t wrong = 0;
    if (comparison->stage->output->type == QC_TYPE_I8) {
        const int8_t *lowest = comparison->range.lowest;
        const int8_t *highest = comparison->range.highest;
        const int8_t *actual = comparison->actual;
        for (size_t index = 0; index < count; index++) {
            wrong += (actual[index] < lowest[index]) | (actual[index] > highest[index]);
        }
        return wrong;
    }
    for (size_t index = 0; index < count; index++) {
        wrong += qc_is_wrong(comparison, index);
    }
    return wrong;
}

bool qc_is_wrong(const qc_comparison *comparison, size_t index) {
    const qc_type type = comparison->stage->output->type;
    return !qc_range_accepts(type, qc_value_at(type, comparison->range.lowest, index),
                             qc_value_at(type, comparison->range.highest, index),
                             qc_value_at(type, comparison->actual, index));
}

qc_element qc_element_at(const qc_comparison *comparison, size_t index) {
    const qc_tensor *output = comparison->stage->output;
    const uint32_t row = (uint32_t)index / output->w;
    const uint32_t plane = row / output->h;
    return (qc_element){.index = index,
                        .n = plane / output->c,
                        .c = plane % output->c,
                        .h = row % output->h,
                        .w = (uint32_t)index % output->w,
                        .lowest = qc_value_at(output->type, comparison->range.lowest, index),
                        .highest = qc_value_at(output->type, comparison->range.highest, index),
                        .actual = qc_value_at(output->type, comparison->actual, index)};
}

double qc_element_error(const qc_element *element) {
    return isnan(element->actual)
               ? INFINITY
               : fmax(element->lowest - element->actual, element->actual - element->highest);
}
