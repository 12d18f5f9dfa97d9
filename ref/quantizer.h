/* The last step of every op with an int8 result: from real bounds to the codes that they allow. */
#ifndef QC_REF_QUANTIZER_H
#define QC_REF_QUANTIZER_H

#include "ref/floats.h"
#include "ref/range.h"

#include <math.h>

/* What dividing by the scale may add to the error of multiplying by its inverse, in units: 2.5 for
 * the division, and the rest for the rounding of the inverse. */
#define QC_DIVISION_UNITS 4
/* Pushes a tie to one side, and moves no other exact result. */
#define QC_TIE_NUDGE 0x1p-44

typedef struct qc_quantizer {
    double least, most; /* before the zero point is added */
    double tie_slack, tie_rise,
        tie_outward; /* the nudge of the kernel's tie rule; the rest are 0 */
    int32_t zero_point;
    bool divides;
} qc_quantizer;

static inline qc_quantizer qc_quantizer_of(const qc_stage *stage) {
    const int32_t zero_point = stage->output->zero_point;
    const bool divides = (stage->kernel->flags & QC_KERNEL_DIVIDES) != 0;
    const qc_ties ties = divides ? QC_TIES_EITHER : stage->kernel->ties;
    return (qc_quantizer){
        .least = stage->relu ? 0 : INT8_MIN - zero_point,
        .most = INT8_MAX - zero_point,
        .tie_slack = ties == QC_TIES_EITHER ? QC_TIE_NUDGE : 0,
        .tie_rise = ties == QC_TIES_UPWARD ? QC_TIE_NUDGE : 0,
        .tie_outward = ties == QC_TIES_AWAY ? QC_TIE_NUDGE : 0,
        .zero_point = zero_point,
        .divides = divides,
    };
}

static inline int8_t qc_quantizer_code(const qc_quantizer *quantizer, double value) {
    /* Adding this leaves no bit for a fraction, so it rounds to even; unlike rint it vectorizes. */
    const double shift = 0x1.8p52;
    value += quantizer->tie_rise + copysign(quantizer->tie_outward, value);
    value = value < quantizer->least ? quantizer->least : value;
    value = value > quantizer->most ? quantizer->most : value;
    return (int8_t)((int32_t)((value + shift) - shift) + quantizer->zero_point);
}

static inline int8_t qc_quantizer_lowest(const qc_quantizer *quantizer, double bound) {
    return qc_quantizer_code(quantizer, bound - quantizer->tie_slack);
}

static inline int8_t qc_quantizer_highest(const qc_quantizer *quantizer, double bound) {
    return qc_quantizer_code(quantizer, bound + quantizer->tie_slack);
}

/* Adds the codes that these real bounds allow. */
static inline void qc_quantizer_accept(const qc_quantizer *quantizer, qc_interval bounds,
                                       qc_answers *answers) {
    qc_answers_add(answers, QC_TYPE_I8,
                   (qc_interval){qc_quantizer_lowest(quantizer, bounds.low),
                                 qc_quantizer_highest(quantizer, bounds.high)});
}

#endif
