/* Seeded int8 values, zero points and scales. */
#ifndef QC_CASES_DATA_DRAW_H
#define QC_CASES_DATA_DRAW_H

#include "cases/case.h"

static inline int8_t qc_clamp_code(int32_t value) {
    const int32_t raised = value < INT8_MIN ? INT8_MIN : value;
    return (int8_t)(raised > INT8_MAX ? INT8_MAX : raised);
}

/* The whole range with both its ends, or for QC_DATA_RUNS mostly runs of those ends. */
void qc_draw_codes(qc_random *random, qc_data data, int8_t *codes, size_t count);

/* Uniform within these bounds, which are first clamped to int8. */
void qc_draw_codes_between(qc_random *random, int32_t least, int32_t most, int8_t *codes,
                           size_t count);

/* The given one, or else any, with the ends more often than the rest. */
int32_t qc_draw_zero_point(qc_random *random, qc_zero_point wanted);

/* Codes and zero points are drawn as int8, whatever their type. This gives a named zero point so.
 */
qc_zero_point qc_signed_zero_point(qc_zero_point wanted, qc_type type);

/* Turns a tensor's codes and zero point, drawn as int8, into those of its type. */
void qc_store_codes(qc_case *built, const qc_tensor *tensor, bool symmetric);

/* From 2^least up to 2^(most + 1); a power of two for QC_DATA_EXACT, and at most two floats from
 * one for QC_DATA_BESIDE. */
float qc_draw_scale(qc_random *random, qc_data data, int32_t least, int32_t most);

void qc_tensor_set_scale(qc_tensor *tensor, double scale);

/* The `fill` of an op that only moves int8 values. */
void qc_fill_codes(qc_case *built, qc_stage *stage, qc_random *random);

#endif
