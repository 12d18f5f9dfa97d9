#include "ref/floats.h"

#include <float.h>
#include <math.h>
#include <string.h>

#define HALF_LEAST_NORMAL 0x1p-14F
#define HALF_LEAST 0x1p-24F
#define HALF_INFINITY 0x7c00U
#define HALF_NAN 0x7e00U
#define HALF_DROPPED_BITS 13U
/* The difference of the two exponent biases, in fp32's exponent field. */
#define HALF_REBIAS (112U << 23U)

static uint32_t bits_of(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static float float_of(uint32_t bits) {
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static float single_below(double exact) {
    const float nearest = (float)exact;
    const uint32_t bits = bits_of(nearest);
    /* Without branches: on real data neither the sign nor the side can be predicted. */
    const uint32_t step = 2 * (bits >> 31) - 1;
    return float_of(bits + step * (nearest > exact));
}

float qc_float_below(double exact, qc_type type) {
    const float single = single_below(exact);
    if (type != QC_TYPE_F16) {
        return single;
    }
    if (fabsf(single) < HALF_LEAST_NORMAL) {
        return floorf(single / HALF_LEAST) * HALF_LEAST;
    }
    const uint32_t dropped = (1U << HALF_DROPPED_BITS) - 1;
    return float_of((bits_of(single) + (single < 0 ? dropped : 0U)) & ~dropped);
}

float qc_float_above(double exact, qc_type type) {
    return -qc_float_below(-exact, type);
}

float qc_float_sum_below(double a, double b) {
    const double sum = a + b;
    const double b_part = sum - a;
    const double error = (a - (sum - b_part)) + (b - b_part);
    return single_below(error < 0 ? nextafter(sum, -INFINITY) : sum);
}

bool qc_float_is_tiny(double value, qc_type type) {
    return fabs(value) < (type == QC_TYPE_F16 ? HALF_LEAST_NORMAL : FLT_MIN);
}

bool qc_is_power_of_two(double value) {
    int exponent = 0;
    return frexp(fabs(value), &exponent) == 0.5;
}

uint16_t qc_half_from_float(float value) {
    const uint32_t sign = signbit(value) ? 0x8000U : 0U;
    const float size = fabsf(value);
    if (!isfinite(size)) {
        return sign | (isnan(size) ? HALF_NAN : HALF_INFINITY);
    }
    if (size < HALF_LEAST_NORMAL) {
        return sign | (uint32_t)(size / HALF_LEAST);
    }
    return sign | (bits_of(size) - HALF_REBIAS) >> HALF_DROPPED_BITS;
}

float qc_half_to_float(uint16_t half) {
    const uint32_t rest = half & 0x7fffU;
    float size = float_of((rest << HALF_DROPPED_BITS) + HALF_REBIAS);
    if (rest >= HALF_INFINITY) {
        size = rest == HALF_INFINITY ? INFINITY : NAN;
    } else if (rest < 0x400U) {
        size = (float)rest * HALF_LEAST;
    }
    return half & 0x8000U ? -size : size;
}
