/* The forms in which kernels can take one folder's values: its codes as int8 or as uint8, say, or
 * its bias as fp32 or as int32. */
#ifndef QC_CASES_GIVEN_FORMS_H
#define QC_CASES_GIVEN_FORMS_H

#include "cases/given/given.h"

/* Schemes that only promise something of the values. */
#define QC_GIVEN_PROPERTIES                                                                        \
    (QC_SCHEME_SYMMETRIC | QC_SCHEME_SYMMETRIC_WEIGHTS | QC_SCHEME_ONE_WEIGHT_SCALE)

/* With others of these it would be another problem. */
#define QC_GIVEN_FIXED (QC_SCHEME_F32_OUTPUT | QC_SCHEME_F16_OUTPUT | QC_SCHEME_BROADCAST)

/* Once the values are read: sets the hash, and what the forms depend on. */
void qc_given_examine(qc_given *given);

/* The folder's problem with other schemes. False if they cannot express its values. */
bool qc_given_in_form(const qc_given *given, uint32_t schemes, qc_spec *spec);

/* That of weights whose case has no scheme for zero points. */
static inline int32_t qc_given_plain_zero_point(const qc_tensor *weights) {
    return qc_type_least(weights->type) - INT8_MIN;
}

/* Of one of the folder's filters, whichever form the folder has. */
int32_t qc_given_weight_zero_point(const qc_case *whole, size_t filter);
double qc_given_bias(const qc_case *whole, size_t filter, qc_type type);

/* Whether an int32 holds the sum of that bias, in steps, with any accumulator of the filter. */
bool qc_given_bias_fits(const qc_case *whole, size_t filter, double steps);

#endif
