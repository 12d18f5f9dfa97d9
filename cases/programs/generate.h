/* The generator, version 1: `program.g1.*`. A released name's program must never change, so another
 * generator needs another version. */
#ifndef QC_CASES_PROGRAMS_GENERATE_H
#define QC_CASES_PROGRAMS_GENERATE_H

#include "cases/programs/profile.h"

/* A program that has one right answer, and needs no more than the profile. */
qc_program qc_program_generate(uint64_t seed, const qc_program_profile *profile);

#endif
