/* Scales and biases that aim a conv's results at the edges of fixed-point rounding. */
#ifndef QC_CASES_OPS_CONV_EDGES_H
#define QC_CASES_OPS_CONV_EDGES_H

#include "cases/case.h"

/* The steps that a bias may have on the side of `sign`, so that a kernel can add it to any of the
 * channel's accumulators in int32. The margin covers its rounding to fp32. */
double qc_conv_bias_room(const qc_case *built, const qc_stage *stage, size_t filter, int32_t sign);

/* Stores that many of the channel's steps in either type of bias. */
void qc_conv_set_whole_bias(qc_case *built, const qc_stage *stage, size_t filter, double steps);

/* For the data `halves` and `threshold`, once the input and the weights are drawn: sets every
 * scale but the input's, the output's zero point and bounds, and the bias. */
void qc_conv_aim_at_edges(qc_case *built, qc_stage *stage, qc_random *random);

#endif
