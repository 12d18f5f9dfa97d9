/* fp32 and fp16 as sets of numbers: neighbours, denormals, and the bits of fp16. */
#ifndef QC_REF_FLOATS_H
#define QC_REF_FLOATS_H

#include "qconform/backend.h"

/* Vulkan lets a "correctly rounded" result be either neighbour, so the unit is a whole ulp. */
#define QC_ROUNDING_UNIT 0x1p-23
#define QC_HALF_GREATEST 65504.0

/* The nearest value of the type at or below, and at or above, a number within its range. */
float qc_float_below(double exact, qc_type type);
float qc_float_above(double exact, qc_type type);

/* The nearest fp32 at or below the sum, which not even a double may hold. */
float qc_float_sum_below(double a, double b);

/* Below the least normal value, zero included. */
bool qc_float_is_tiny(double value, qc_type type);

bool qc_is_power_of_two(double value);

/* Of a value that fp16 holds exactly, an infinity or a NaN. */
uint16_t qc_half_from_float(float value);
float qc_half_to_float(uint16_t half);

#endif
