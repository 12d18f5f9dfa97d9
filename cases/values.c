#include "cases/values.h"

#include "cases/given/part.h"
#include "cases/name.h"
#include "cases/op.h"

#include <stdlib.h>
#include <string.h>

/* So that a backend has one pair of bounds, whether they are those of a clamp or not. */
static void set_bounds(qc_stage *stage) {
    if (qc_stage_quantizes(stage)) {
        const int32_t least = (int32_t)qc_stage_bounds(stage).low;
        const int32_t zero_point = stage->output->zero_point;
        stage->output_min = stage->relu && zero_point > least ? zero_point : least;
    }
}

bool qc_case_fill(qc_case *built, uint32_t stage, uint64_t seed) {
    for (uint32_t index = 0; index < built->tensor_count; index++) {
        if (!built->values[index] && qc_case_owns_values(built, &built->tensors[index])) {
            built->values[index] = malloc(qc_values_bytes(&built->tensors[index]));
            if (!built->values[index]) {
                return false;
            }
        }
    }
    if (built->spec.given.values) {
        qc_given_fill(built);
    } else {
        char problem[QC_NAME_CAPACITY];
        qc_spec_print_problem(&built->spec, problem);
        qc_random random = {qc_hash_number(qc_hash_number(qc_hash_text(0, problem), seed), stage)};
        qc_case_op_of(built->stages[stage].kernel->op)->fill(built, &built->stages[stage], &random);
    }
    set_bounds(&built->stages[stage]);
    return true;
}

bool qc_case_predict(qc_case *built, uint32_t stage) {
    const qc_tensor *output = built->stages[stage].output;
    qc_range *range = &built->ranges[stage];
    if (!qc_range_allocate(&built->stages[stage], range) ||
        !qc_ref_predict(&built->stages[stage], built->values, *range)) {
        return false;
    }
    if (qc_case_owns_values(built, output)) {
        memcpy(built->values[output->index], range->lowest, qc_values_bytes(output));
    } else {
        built->values[output->index] = range->lowest;
    }
    return true;
}

void qc_case_free(qc_case *built) {
    for (uint32_t index = 0; index < built->tensor_count; index++) {
        if (qc_case_owns_values(built, &built->tensors[index])) {
            free(built->values[index]);
        }
    }
    for (uint32_t stage = 0; stage < built->stage_count; stage++) {
        qc_range_free(built->ranges[stage]);
    }
}

bool qc_case_is_skewed_on_purpose(const qc_case *built) {
    const uint32_t skewed = QC_BIT(QC_DATA_CLOSE) | QC_BIT(QC_DATA_RUNS) | QC_BIT(QC_DATA_PEAK) |
                            QC_BIT(QC_DATA_SATURATE) | QC_BIT(QC_DATA_TINY) |
                            QC_BIT(QC_DATA_HALVES) | QC_BIT(QC_DATA_THRESHOLD) |
                            QC_BIT(QC_DATA_BOUNDS) | QC_BIT(QC_DATA_BESIDE) | QC_BIT(QC_DATA_ROWS);
    return skewed & QC_BIT(built->spec.data) || built->spec.op->may_be_constant;
}
