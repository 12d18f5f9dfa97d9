/* Random expressions. `depth` bounds how many productions lie between the result and a leaf. */
#ifndef QC_CASES_PROGRAMS_EXPRESSIONS_H
#define QC_CASES_PROGRAMS_EXPRESSIONS_H

#include "cases/programs/draft.h"

uint32_t qc_draw_integer(qc_draft *draft, qc_value_type type, int depth);
uint32_t qc_draw_bool(qc_draft *draft, unsigned count, int depth);

/* An integer below `end`, which its type holds without the sign bit. */
uint32_t qc_draw_below(qc_draft *draft, qc_value_type type, uint32_t end, int depth);

/* A scalar below `end`, of any width that holds it. */
uint32_t qc_draw_index(qc_draft *draft, uint32_t end, int depth);

/* A new value of the same type that depends on `value`. */
uint32_t qc_draw_update(qc_draft *draft, uint32_t value, int depth);

/* Completes a load or a store of a visible variable with its indices. */
void qc_draw_indices(qc_draft *draft, qc_instruction *access, bool component, int depth);

/* Productions with files of their own. Each may give QC_NO_VALUE where it does not apply. */
uint32_t qc_draw_idiom(qc_draft *draft, qc_value_type type, int depth);
uint32_t qc_draw_through_floats(qc_draft *draft, qc_value_type type, int depth); /* or a bool */
uint32_t qc_draw_in_subgroup(qc_draft *draft, qc_value_type type, int depth);    /* or a bool */

/* A float that is never zero, so that its bits are defined. */
uint32_t qc_draw_float(qc_draft *draft, unsigned bits, unsigned count, int depth);

#endif
