#include "ref/fixed_point.h"

#include <math.h>

#define HIGH_PRODUCT_SHIFT 31

qc_multiplier qc_multiplier_of(double factor, uint32_t bits) {
    int exponent = 0;
    const int64_t value = llround(ldexp(frexp(factor, &exponent), (int)bits));
    const int carry = (int)(value >> bits);
    return (qc_multiplier){value >> carry, (int)bits - exponent - carry};
}

static bool tie_goes_up(int64_t below, qc_ties ties) {
    return ties == QC_TIES_UPWARD || (ties == QC_TIES_AWAY && below >= 0) ||
           (ties == QC_TIES_TO_EVEN && below % 2 != 0);
}

static int64_t shift_right(int64_t value, int shift, qc_ties ties) {
    if (shift <= 0) {
        return (int64_t)fmax(fmin(ldexp((double)value, -shift), INT32_MAX), INT32_MIN);
    }
    if (shift > 63) {
        return 0;
    }
    const uint64_t half = UINT64_C(1) << (shift - 1);
    const uint64_t rest = (uint64_t)value & (2 * half - 1);
    const int64_t below = value >> shift;
    return below + (rest > half || (rest == half && tie_goes_up(below, ties)));
}

int64_t qc_multiply_once(int64_t value, qc_multiplier multiplier, qc_ties ties) {
    return shift_right(value * multiplier.value, multiplier.shift, ties);
}

int64_t qc_multiply_twice(int64_t value, qc_multiplier multiplier, qc_ties ties) {
    /* A factor of 1 or more shifts left before the product, which takes that much off its shift. */
    const int first = multiplier.shift < HIGH_PRODUCT_SHIFT ? multiplier.shift : HIGH_PRODUCT_SHIFT;
    const int64_t high = shift_right(value * multiplier.value, first, QC_TIES_UPWARD);
    return shift_right(high, multiplier.shift - first, ties);
}
