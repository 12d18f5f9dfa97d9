/* The last step of every op with an 8-bit result: from real bounds to the codes that they allow. */
#ifndef QC_REF_QUANTIZER_H
#define QC_REF_QUANTIZER_H

#include "ref/floats.h"
#include "ref/op.h"

#include <math.h>

/* What dividing by the scale may add to the error of multiplying by its inverse, in units: 2.5 for
 * the division, and the rest for the rounding of the inverse. */
#define QC_DIVISION_UNITS 4
/* Pushes a tie to one side, and moves no other exact result. */
#define QC_TIE_NUDGE 0x1p-44

typedef struct qc_quantizer {
    /* The zero point is added either before the rounding or after it, and the other is 0. */
    double early_zero_point;
    int32_t late_zero_point;
    double least, most; /* before the late zero point is added */
    double tie_slack, tie_rise,
        tie_outward; /* the nudge of the kernel's tie rule; the rest are 0 */
    bool divides;
} qc_quantizer;

static inline qc_quantizer qc_quantizer_of(const qc_stage *stage) {
    const int32_t zero_point = stage->output->zero_point;
    const int32_t late = stage->kernel->rounding & QC_ROUNDING_AFTER_ZERO_POINT ? 0 : zero_point;
    const bool divides = (stage->kernel->flags & QC_KERNEL_DIVIDES) != 0;
    const qc_ties ties = divides ? QC_TIES_EITHER : stage->kernel->ties;
    const qc_interval bounds = qc_stage_bounds(stage);
    return (qc_quantizer){
        .early_zero_point = zero_point - late,
        .late_zero_point = late,
        .least = (stage->relu ? fmax(zero_point, bounds.low) : bounds.low) - late,
        .most = bounds.high - late,
        .tie_slack = ties == QC_TIES_EITHER ? QC_TIE_NUDGE : 0,
        .tie_rise = ties == QC_TIES_UPWARD ? QC_TIE_NUDGE : 0,
        .tie_outward = ties == QC_TIES_AWAY ? QC_TIE_NUDGE : 0,
        .divides = divides,
    };
}

/* The error of a float sum, whose other terms have that magnitude, from one more term: the early
 * zero point. It passes through two additions at most, and adds one to the others' way. */
static inline double qc_zero_point_error(const qc_quantizer *quantizer, double magnitude) {
    const double size = fabs(quantizer->early_zero_point);
    return size == 0 ? 0 : QC_ROUNDING_UNIT * (magnitude + 2 * size);
}

/* Of a value that holds the early zero point already. */
static inline int32_t qc_quantizer_code(const qc_quantizer *quantizer, double value) {
    /* Adding this leaves no bit for a fraction, so it rounds to even; unlike rint it vectorizes. */
    const double shift = 0x1.8p52;
    value += quantizer->tie_rise + copysign(quantizer->tie_outward, value);
    value = value < quantizer->least ? quantizer->least : value;
    value = value > quantizer->most ? quantizer->most : value;
    return (int32_t)((value + shift) - shift) + quantizer->late_zero_point;
}

static inline int32_t qc_quantizer_lowest(const qc_quantizer *quantizer, double bound) {
    return qc_quantizer_code(quantizer, bound + quantizer->early_zero_point - quantizer->tie_slack);
}

static inline int32_t qc_quantizer_highest(const qc_quantizer *quantizer, double bound) {
    return qc_quantizer_code(quantizer, bound + quantizer->early_zero_point + quantizer->tie_slack);
}

/* Sets one element of an 8-bit range to the codes that these real bounds allow. */
static inline void qc_quantizer_set(const qc_quantizer *quantizer, qc_interval bounds,
                                    qc_range range, size_t index) {
    ((uint8_t *)range.lowest)[index] = (uint8_t)qc_quantizer_lowest(quantizer, bounds.low);
    ((uint8_t *)range.highest)[index] = (uint8_t)qc_quantizer_highest(quantizer, bounds.high);
}

/* Adds the codes that these real bounds allow. */
static inline void qc_quantizer_accept(const qc_quantizer *quantizer, qc_interval bounds,
                                       qc_answers *answers) {
    qc_answers_add(answers, QC_TYPE_I32,
                   (qc_interval){qc_quantizer_lowest(quantizer, bounds.low),
                                 qc_quantizer_highest(quantizer, bounds.high)});
}

#endif
