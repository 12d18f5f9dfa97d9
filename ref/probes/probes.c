#include "ref/floats.h"
#include "ref/probes/item.h"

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

void qc_probe_expect_between(const qc_probe_item *item, size_t result, uint32_t low,
                             uint32_t high) {
    ((uint32_t *)item->lowest)[result] = low;
    ((uint32_t *)item->highest)[result] = high;
}

void qc_probe_expect(const qc_probe_item *item, size_t result, uint32_t word) {
    qc_probe_expect_between(item, result, word, word);
}

void qc_probe_expect_float(const qc_probe_item *item, size_t result, double exact) {
    ((float *)item->lowest)[result] = qc_float_below(exact, QC_TYPE_F32);
    ((float *)item->highest)[result] = qc_float_above(exact, QC_TYPE_F32);
}

int64_t qc_probe_field(uint32_t word, unsigned first_bit, unsigned bits, bool is_signed) {
    const int64_t span = INT64_C(1) << bits;
    const int64_t value = (word >> first_bit) & (span - 1);
    return is_signed && value >= span / 2 ? value - span : value;
}

bool qc_ref_probe(const qc_stage *stage, void *const *values, qc_range range) {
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
