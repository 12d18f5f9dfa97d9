/* Seeded values that the ops share, and output scales fitted to them. */
#ifndef QC_CASES_DATA_DATA_H
#define QC_CASES_DATA_DATA_H

#include "cases/case.h"

#define QC_SAMPLE_COUNT 256

/* A stage holds its tensors as constants; whoever fills the case may change them. */
static inline qc_tensor *qc_case_own(qc_case *built, const qc_tensor *tensor) {
    return &built->tensors[tensor->index];
}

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

/* From 2^least up to 2^(most + 1); a power of two for QC_DATA_EXACT. */
float qc_draw_scale(qc_random *random, qc_data data, int32_t least, int32_t most);

void qc_tensor_set_scale(qc_tensor *tensor, double scale);

/* Some of a stage's results, as real numbers before they are quantized. */
typedef struct qc_samples {
    double values[QC_SAMPLE_COUNT];
    size_t elements[QC_SAMPLE_COUNT];
    size_t count;
    double step; /* the least by which two results can differ */
} qc_samples;

/* Picks the elements: all of a small output, and otherwise some at random. */
void qc_samples_pick(qc_samples *samples, qc_random *random, const qc_tensor *output);

/* The distance between nearly the least and nearly the greatest; never 0. */
double qc_samples_spread(const qc_samples *samples);

/* Sets the output's scale and zero point so that the results fill int8 and a few saturate. With a
 * bias, returns what must be added to it for that. */
double qc_fit_output(qc_case *built, const qc_stage *stage, const qc_samples *samples,
                     qc_random *random);

/* The fill of each op's descriptor. */
typedef void qc_stage_filler(qc_case *built, qc_stage *stage, qc_random *random);
qc_stage_filler qc_fill_codes, qc_fill_quantize, qc_fill_dequantize, qc_fill_conv,
    qc_fill_float_conv, qc_fill_add;

#endif
