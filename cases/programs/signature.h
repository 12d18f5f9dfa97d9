/* Telling faults apart by their reduced programs. */
#ifndef QC_CASES_PROGRAMS_SIGNATURE_H
#define QC_CASES_PROGRAMS_SIGNATURE_H

#include "programs/program.h"

#define QC_SIGNATURE_MAX_TRAITS 12

/* Plain data. It rests on what the reducer could not remove, so it is a good guess and no proof:
 * one cause can have several signatures. */
typedef struct qc_fault_signature {
    char key[256];   /* equal for variants of one fault. Of [a-z0-9_+-] */
    char title[256]; /* such as "SNegate of 8 or 16 bits, then SConvert" */
    uint32_t traits[QC_SIGNATURE_MAX_TRAITS];
    uint32_t trait_count;
} qc_fault_signature;

qc_fault_signature qc_program_signature(const qc_program *reduced);

/* Whether a program, reduced or not, has all that the fault needs. Cheap. If not, its failure is
 * another fault; if so, only reducing it tells. */
bool qc_program_may_show(const qc_program *program, const qc_fault_signature *fault);

#endif
