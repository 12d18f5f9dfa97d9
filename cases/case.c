#include "cases/op.h"

#include <stdlib.h>
#include <string.h>

void qc_case_build(qc_case *built, const qc_spec *spec) {
    memset(built, 0, sizeof *built);
    built->spec = *spec;
    spec->op->build(built);
}

qc_tensor *qc_case_add_tensor(qc_case *built, const char *label, qc_tensor tensor) {
    tensor.struct_size = sizeof tensor;
    tensor.index = built->tensor_count++;
    tensor.rank = tensor.rank == 0 ? 4 : tensor.rank;
    tensor.scale = 1;
    tensor.inverse_scale = 1;
    tensor.bytes = qc_layout_bytes(&tensor);
    built->labels[tensor.index] = label;
    built->tensors[tensor.index] = tensor;
    return &built->tensors[tensor.index];
}

qc_stage *qc_case_add_stage(qc_case *built, const qc_kernel *kernel, const qc_tensor *input,
                            const qc_tensor *output) {
    const qc_window point = {.taps = 1, .stride = 1, .dilation = 1};
    qc_stage *stage = &built->stages[built->stage_count];
    *stage = (qc_stage){.struct_size = sizeof *stage,
                        .kernel = kernel,
                        .input = input,
                        .output = output,
                        .groups = 1,
                        .height = point,
                        .width = point,
                        .alpha = 1,
                        .new_submit =
                            built->stage_count > 0 && qc_spec_has(&built->spec, QC_OPTION_SUBMITS)};
    built->stage_count++;
    return stage;
}

bool qc_case_fill(qc_case *built, uint32_t stage, uint64_t seed) {
    for (uint32_t index = 0; index < built->tensor_count; index++) {
        if (!built->values[index] && built->tensors[index].role != QC_ROLE_SCRATCH) {
            built->values[index] = malloc(qc_values_bytes(&built->tensors[index]));
            if (!built->values[index]) {
                return false;
            }
        }
    }
    char problem[QC_NAME_CAPACITY];
    qc_spec_print_problem(&built->spec, problem);
    qc_random random = {qc_hash_number(qc_hash_number(qc_hash_text(0, problem), seed), stage)};
    qc_case_op_of(built->stages[stage].kernel->op)->fill(built, &built->stages[stage], &random);
    return true;
}

bool qc_case_predict(qc_case *built, uint32_t stage) {
    const qc_tensor *output = built->stages[stage].output;
    const size_t bytes = qc_values_bytes(output);
    qc_range *range = &built->ranges[stage];
    *range = (qc_range){malloc(bytes), malloc(bytes)};
    if (!range->lowest || !range->highest ||
        !qc_ref_predict(&built->stages[stage], built->values, *range)) {
        return false;
    }
    memcpy(built->values[output->index], range->lowest, bytes);
    return true;
}

void qc_case_free(qc_case *built) {
    for (uint32_t index = 0; index < built->tensor_count; index++) {
        free(built->values[index]);
    }
    for (uint32_t stage = 0; stage < built->stage_count; stage++) {
        free(built->ranges[stage].lowest);
        free(built->ranges[stage].highest);
    }
}

bool qc_case_is_lopsided_on_purpose(const qc_case *built) {
    const uint32_t lopsided = QC_BIT(QC_DATA_CLOSE) | QC_BIT(QC_DATA_RUNS) | QC_BIT(QC_DATA_PEAK) |
                              QC_BIT(QC_DATA_SATURATE) | QC_BIT(QC_DATA_TINY);
    /* These must write the filler of K's last lanes, or whatever their construct gives. */
    const uint32_t fixed_answers =
        QC_BIT(QC_OP_PREPACK) | QC_BIT(QC_OP_IM2COL) | QC_BIT(QC_OP_PROBE);
    return lopsided & QC_BIT(built->spec.data) || fixed_answers & QC_BIT(built->spec.kernel->op);
}
