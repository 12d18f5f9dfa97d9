/* The suites' cases for the ops with a window. */
#ifndef QC_CASES_WINDOW_GENERATE_H
#define QC_CASES_WINDOW_GENERATE_H

#include "cases/generator.h"
#include "cases/window/constraints.h"

extern const qc_generator_kind qc_window_kinds[], qc_transposed_kinds[];

/* Draws the spec's shape, and adds the options that its op or kernel cannot do without. */
void qc_window_draw(qc_spec *spec, qc_constraints constraints, qc_random *random);

#endif
