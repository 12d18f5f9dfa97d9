/* The dot and matrix instructions of the GPUs that qconform knows, in a driver's listing. */
#ifndef QC_REPORTS_RESULTS_MACHINE_CODE_H
#define QC_REPORTS_RESULTS_MACHINE_CODE_H

#include "util/strings.h"

/* Adds each of their mnemonics once, without its modifiers. */
void qc_machine_code_scan(const char *listing, qc_strings *instructions);

/* Whether one of those is the sort of instruction that a form of product asks for. */
bool qc_instruction_serves(const char *instruction, const char *form);

#endif
