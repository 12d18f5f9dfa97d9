/* Cases for faults that need several ordinary things at once. */
#ifndef QC_CASES_WINDOW_COMBINATIONS_H
#define QC_CASES_WINDOW_COMBINATIONS_H

#include "cases/generator.h"

/* Every feasible pair of levels in smoke, and every feasible triple in standard. */
void qc_window_generate_combinations(qc_generator *generator, const qc_kernel *kernel);

/* The suite in which the kernel gets a case that its family gets in `suite`. That is the next one,
 * where an earlier form of the family takes the same problems. */
qc_suite qc_combination_suite(const qc_generator *generator, const qc_kernel *kernel,
                              qc_suite suite);

/* For a spec that has its shape and its data: the bias, ReLU, the order of K and zero points. */
void qc_combination_draw_options(qc_spec *spec, qc_random *random);

#endif
