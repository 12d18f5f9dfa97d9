#include "ref/range.h"

#include "ref/floats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void qc_range_free(qc_range range) {
    if (range.highest != range.lowest) {
        free(range.highest);
    }
    free(range.lowest);
}

void qc_range_close(qc_range range, const qc_tensor *output) {
    if (range.highest != range.lowest) {
        memcpy(range.highest, range.lowest, qc_values_bytes(output));
    }
}

double qc_value_at(qc_type type, const void *values, size_t index) {
    if (qc_type_is_code(type)) {
        return qc_code_at(type, values, index);
    }
    if (type == QC_TYPE_I32) {
        return ((const int32_t *)values)[index];
    }
    return ((const float *)values)[index];
}

void qc_value_set(qc_type type, void *values, size_t index, double value) {
    if (qc_type_is_code(type)) {
        ((uint8_t *)values)[index] = (uint8_t)(int32_t)value;
    } else if (type == QC_TYPE_I32) {
        ((int32_t *)values)[index] = (int32_t)value;
    } else {
        ((float *)values)[index] = (float)value;
    }
}

static double next_value(qc_type type, double value) {
    return qc_type_is_float(type) ? qc_float_above(nextafter(value, INFINITY), type) : value + 1;
}

void qc_answers_add(qc_answers *answers, qc_type type, qc_interval added) {
    qc_answers joined = {0};
    uint32_t index = 0;
    for (; index < answers->count && next_value(type, answers->intervals[index].high) < added.low;
         index++) {
        joined.intervals[joined.count++] = answers->intervals[index];
    }
    for (; index < answers->count && answers->intervals[index].low <= next_value(type, added.high);
         index++) {
        added.low = fmin(added.low, answers->intervals[index].low);
        added.high = fmax(added.high, answers->intervals[index].high);
    }
    joined.intervals[joined.count++] = added;
    for (; index < answers->count; index++) {
        joined.intervals[joined.count++] = answers->intervals[index];
    }
    *answers = joined;
}

qc_interval qc_answers_nearest(const qc_answers *answers, double value) {
    const qc_interval *nearest = answers->intervals;
    while (nearest + 1 < answers->intervals + answers->count &&
           value - nearest[0].high > nearest[1].low - value) {
        nearest++;
    }
    return *nearest;
}
