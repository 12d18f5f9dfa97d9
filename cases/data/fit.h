/* An output's scale and zero point, fitted to a sample of the stage's results. */
#ifndef QC_CASES_DATA_FIT_H
#define QC_CASES_DATA_FIT_H

#include "cases/case.h"

#define QC_SAMPLE_COUNT 256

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

/* Sets the output's scale and zero point so that the results fill 8 bits and a few saturate, and
 * the bounds of a clamp. With a bias, returns what must be added to it for that. */
double qc_fit_output(qc_case *built, qc_stage *stage, const qc_samples *samples, qc_random *random);

#endif
