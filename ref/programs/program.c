/* The op `program`, whose stage holds the program's text in place of weights. */
#include "programs/text.h"
#include "ref/op.h"
#include "ref/programs/evaluate.h"

#include <stdlib.h>
#include <string.h>

static bool predict(const qc_stage *stage, void *const *values, qc_range range) {
    qc_program program;
    qc_evaluation evaluation;
    qc_error error;
    if (!qc_program_parse(values[stage->weights->index], &program, &error) ||
        !qc_program_evaluate(&program, false, &evaluation, &error)) {
        /* No case is made of such a program, so this is a fault of qconform's own. */
        fprintf(stderr, "qconform: internal error: %s\n", error.text);
        abort();
    }
    memcpy(range.lowest, evaluation.output, evaluation.layout.output_bytes);
    memcpy(range.highest, evaluation.output, evaluation.layout.output_bytes);
    qc_evaluation_free(&evaluation);
    qc_program_free(&program);
    return true;
}

/* A generous figure for the programs that the generator makes. */
static size_t scratch_bytes(const qc_stage *stage) {
    return 131072 + 24 * (stage->weights->bytes + stage->output->bytes);
}

const qc_ref_op qc_ref_program = {.name = "program",
                                  .predict = predict,
                                  .has_one_answer = qc_always_one_answer,
                                  .scratch_bytes = scratch_bytes,
                                  .has_unrelated_outputs = true};
