/* Telling faults apart by the smallest case that shows each, for any op. */
#ifndef QC_CASES_SIGNATURE_H
#define QC_CASES_SIGNATURE_H

#include "cases/programs/programs.h"

/* For a kernel: its family, and what shrinking could not take out of the case. */
qc_fault_signature qc_spec_signature(const qc_spec *reduced);

/* Whether a case, reduced or not, has all that the fault needs. If not, a failure of it is another
 * fault; if so, only reducing it tells. */
bool qc_spec_may_show(const qc_spec *spec, const qc_fault_signature *fault);

/* Whether `variant` needs all that `fault` does, and perhaps more: reduction often stops a step
 * short, where it takes an instruction or an option to make the value that goes wrong. */
bool qc_signature_covers(const qc_fault_signature *fault, const qc_fault_signature *variant);

#endif
