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

/* The folder's problem with other schemes, and with that size of groups if they have groups. False
 * if they cannot express its values. */
bool qc_given_in_form(const qc_given *given, uint32_t schemes, int32_t group_size, qc_spec *spec);

/* Codes and zero points move together between int8 and uint8, and so stand for the same reals. */
static inline int32_t qc_given_shift(const qc_tensor *to, const qc_tensor *from) {
    return qc_type_is_code(to->type) ? qc_type_least(to->type) - qc_type_least(from->type) : 0;
}

/* Of one of the folder's filters, whichever form the folder has. With groups, the zero points are
 * counted as the scales are. */
int32_t qc_given_weight_zero_point(const qc_case *whole, size_t filter);
double qc_given_bias(const qc_case *whole, size_t filter, qc_type type);

/* Whether an int32 holds the sum of that bias, in steps, with any accumulator of the filter. */
bool qc_given_bias_fits(const qc_case *whole, size_t filter, double steps);

#endif
