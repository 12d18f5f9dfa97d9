/* Scaling an integer by a whole multiplier and a shift, as kernels without floats do. */
#ifndef QC_REF_FIXED_POINT_H
#define QC_REF_FIXED_POINT_H

#include "qconform/backend.h"

/* One rounding to the nearest fp32 on the host, with room for the products of such errors. */
#define QC_HOST_ROUNDING 0x1.00001p-24

/* It stands for value / 2^shift. */
typedef struct qc_multiplier {
    int64_t value;
    int shift;
} qc_multiplier;

/* The nearest to a positive factor whose value has just that many bits. A half goes up. */
qc_multiplier qc_multiplier_of(double factor, uint32_t bits);

/* Both take at most 2^32 in magnitude, and are exact wherever the result is within int32. */

/* The product, rounded once. For QC_TIES_EITHER a tie goes down. */
int64_t qc_multiply_once(int64_t value, qc_multiplier multiplier, qc_ties ties);

/* With a 31-bit multiplier: the doubled high half of the product, whose ties go up, and then the
 * rest of the shift, whose ties go by `ties`. */
int64_t qc_multiply_twice(int64_t value, qc_multiplier multiplier, qc_ties ties);

#endif
