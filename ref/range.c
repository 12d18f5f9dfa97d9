#include "ref/range.h"

#include "ref/floats.h"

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
