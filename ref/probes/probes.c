#include "ref/probes/probes.h"

#include "ref/op.h"

#include <string.h>

const qc_probe_problem *qc_probe_problem_find(const char *family) {
    static const qc_probe_problem *const lists[] = {
        qc_probe_bit_problems, qc_probe_arithmetic_problems, qc_probe_structure_problems, NULL};
    for (const qc_probe_problem *const *list = lists; family && *list; list++) {
        for (const qc_probe_problem *problem = *list; problem->family; problem++) {
            if (strcmp(problem->family, family) == 0) {
                return problem;
            }
        }
    }
    return NULL;
}

static bool predict(const qc_stage *stage, void *const *values, qc_range range) {
    const qc_probe_problem *problem = qc_probe_problem_find(stage->kernel->family);
    const size_t result_bytes = stage->output->w * sizeof(uint32_t);
    qc_probe_item item = {.parameters = stage->probe_parameters,
                          .all_words = values[stage->input->index],
                          .width = stage->input->w};
    for (; item.index < stage->input->h; item.index++) {
        item.words = item.all_words + item.index * item.width;
        item.lowest = (char *)range.lowest + item.index * result_bytes;
        item.highest = (char *)range.highest + item.index * result_bytes;
        problem->predict(&item);
    }
    return true;
}

static bool has_one_answer(const qc_stage *stage) {
    const qc_probe_problem *problem = qc_probe_problem_find(stage->kernel->family);
    return problem->output_type == QC_TYPE_I32 && !problem->has_two_answers;
}

const qc_ref_op qc_ref_probe = {
    .name = "probe",
    .predict = predict,
    .has_one_answer = has_one_answer,
};
