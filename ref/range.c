#include "ref/range.h"

#include "ref/floats.h"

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
    if (type == QC_TYPE_I8) {
        return ((const int8_t *)values)[index];
    }
    if (type == QC_TYPE_I32) {
        return ((const int32_t *)values)[index];
    }
    return ((const float *)values)[index];
}

bool qc_range_accepts(qc_type type, double lowest, double highest, double actual) {
    if (actual >= lowest && actual <= highest) {
        return true;
    }
    return actual == 0 && qc_type_is_float(type) &&
           (qc_float_is_tiny(lowest, type) || qc_float_is_tiny(highest, type));
}
