/* The suites' convs for the arithmetic that a kernel declares. */
#ifndef QC_CASES_WINDOW_SCHEMES_H
#define QC_CASES_WINDOW_SCHEMES_H

#include "cases/generator.h"

void qc_window_generate_schemes(qc_generator *generator, const qc_kernel *kernel);

#endif
