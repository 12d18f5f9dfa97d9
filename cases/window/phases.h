/* The cases that only a deconv has: every way in which a stride, a pad and a window can meet. */
#ifndef QC_CASES_WINDOW_PHASES_H
#define QC_CASES_WINDOW_PHASES_H

#include "cases/generator.h"

void qc_window_generate_phases(qc_generator *generator, const qc_kernel *kernel);

#endif
