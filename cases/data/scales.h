/* Scales at the ends of the range for which the accepted ranges are proved: the data `extreme`. */
#ifndef QC_CASES_DATA_SCALES_H
#define QC_CASES_DATA_SCALES_H

#include "cases/case.h"
#include "cases/random.h"

/* Within a factor of two of either end, for floats of that type. */
float qc_draw_extreme_scale(qc_random *random, qc_type type);

/* For a stage whose data is complete. They multiply scales by powers of two until some lie at an
 * end, and keep the results within the output's type. */
void qc_conv_move_scales_to_ends(qc_case *built, const qc_stage *stage, qc_random *random);
void qc_add_move_scales_to_ends(qc_case *built, const qc_stage *stage, qc_random *random);

#endif
