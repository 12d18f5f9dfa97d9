/* The programs in the suites. */
#ifndef QC_CASES_PROGRAMS_SUITES_H
#define QC_CASES_PROGRAMS_SUITES_H

#include "cases/generator.h"

extern const qc_generator_kind qc_program_kinds[];

#endif
