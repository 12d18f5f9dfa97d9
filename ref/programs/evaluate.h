/* The one right answer of a program, and whether it has one. */
#ifndef QC_REF_PROGRAMS_EVALUATE_H
#define QC_REF_PROGRAMS_EVALUATE_H

#include "programs/layout.h"
#include "util/error.h"

/* Counted once for a workgroup. It bounds the time that a program can take. */
#define QC_PROGRAM_MAX_STEPS 200000

typedef struct qc_evaluation {
    qc_program_layout layout;
    uint8_t *output; /* the output buffer after the dispatch */
    /* With `trace`: by instruction, the last value that each invocation gave it, component by
     * component. NULL for a matrix, and for what never ran or has no value. */
    uint64_t **values;
    uint32_t instruction_count;
} qc_evaluation;

/* The program must pass qc_program_check. False where Vulkan leaves some step undefined or allows
 * several answers; the error then names the instruction and the rule. Free the result either way.
 */
bool qc_program_evaluate(const qc_program *program, bool trace, qc_evaluation *result,
                         qc_error *error);

void qc_evaluation_free(qc_evaluation *result);

#endif
