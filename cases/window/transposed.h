/* Where the taps of a deconv's window land, and what follows from that for a case. */
#ifndef QC_CASES_WINDOW_TRANSPOSED_H
#define QC_CASES_WINDOW_TRANSPOSED_H

#include "cases/op.h"

/* The leading pad modulo the stride, from 0 up. */
int32_t qc_transposed_phase(qc_window window);

/* The most taps that land on one output, given enough inputs. */
int32_t qc_transposed_overlap(qc_window window);

/* The phases of the stride on which no tap lands. */
int32_t qc_transposed_holes(qc_window window);

/* As a framework would state it: with one pad for both ends where the output padding is then below
 * the stride, and otherwise with a pad for each end. */
int32_t qc_transposed_output_padding(qc_window window);

/* The share of the outputs on which some tap lands. On a long axis, of its first ones. */
double qc_transposed_landing_share(const qc_shape *shape);

/* An output with no tap is its bias alone. So where a deconv has many such, this keeps the bias and
 * drops ReLU. It leaves other ops alone. */
void qc_transposed_suit_options(qc_spec *spec);

void qc_transposed_facets(const qc_shape *shape, qc_facets facets);
qc_work qc_transposed_work(const qc_stage *stage);

#endif
