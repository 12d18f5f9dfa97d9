/* The factors of a problem with a window, and their levels, as docs/cases.md lists them. */
#ifndef QC_CASES_WINDOW_LEVELS_H
#define QC_CASES_WINDOW_LEVELS_H

#include "cases/covering.h"

/* With the factors and their counts of levels, and nothing else set. */
qc_covering qc_window_covering(void);

qc_levels qc_window_levels(const qc_spec *spec);

/* Draws the spec's shape and sets its data. False where the sizes that it drew allow no such
 * geometry; others may. A depthwise conv's output channels follow from its input's. */
bool qc_window_draw_levels(qc_spec *spec, const qc_levels *levels, qc_random *random);

/* The share of the outputs whose window holds more than padding; for a deconv, on which a tap
 * lands. */
double qc_window_reading_share(const qc_shape *shape);

#endif
