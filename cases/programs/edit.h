/* Changes to a program, for the reducer. They keep every operand pointing at an earlier
 * instruction; whether the result is valid and defined is for the caller to check. */
#ifndef QC_CASES_PROGRAMS_EDIT_H
#define QC_CASES_PROGRAMS_EDIT_H

#include "programs/program.h"

/* Puts an instruction before the one at `index`. */
void qc_edit_insert(qc_program *program, uint32_t index, qc_instruction instruction,
                    const uint64_t *literals);

/* `literals` may be the program's own. */
void qc_edit_replace(qc_program *program, uint32_t index, qc_instruction instruction,
                     const uint64_t *literals);

/* Makes all that uses `old` use the earlier `replacement`. */
void qc_edit_redirect(qc_program *program, uint32_t old, uint32_t replacement);

/* Just past an instruction, with its whole block or arm if it starts one. */
uint32_t qc_edit_extent(const qc_program *program, uint32_t index);

/* Removes the marked instructions, all that uses them, and all that then has no effect. It marks
 * those too. */
void qc_edit_remove(qc_program *program, bool *marks);

/* Takes `local_count` invocations from `first` on as the one workgroup. */
void qc_edit_keep_invocations(qc_program *program, uint32_t first, uint32_t local_count);

/* Cuts every vector down to `count` components, from `first` on. */
void qc_edit_keep_components(qc_program *program, uint32_t first, uint32_t count);

/* Gives every integer of one width another. Numbers keep their distance from the nearest of 0, the
 * least and the greatest signed value. */
void qc_edit_change_width(qc_program *program, unsigned from, unsigned to);

#endif
