/* What the generators of cases for a kernel's declared arithmetic share. */
#ifndef QC_CASES_SCHEME_DRAWS_H
#define QC_CASES_SCHEME_DRAWS_H

#include "cases/generator.h"

/* All 0 for a kernel that declares nothing of interface 2. */
qc_counts qc_scheme_counts(const qc_kernel *kernel);

/* The spec's kind of data for that draw: each in turn, and most often those that aim at rounding.
 */
qc_data qc_scheme_draw_data(const qc_spec *spec, uint32_t draw);

/* For each group of schemes that exclude each other, one that the kernel takes, or none. */
uint32_t qc_scheme_mixture(const qc_spec *spec, qc_random *random);

/* Sets the schemes of a spec that is otherwise complete. The first draws have one optional scheme
 * each, so that a fault in one stands out, and the later ones any mixture. */
void qc_scheme_draw(qc_spec *spec, qc_random *random, uint32_t draw);

#endif
