#include "cases/case.h"

#include "cases/op.h"

#include <string.h>

void qc_case_build(qc_case *built, const qc_spec *spec) {
    memset(built, 0, sizeof *built);
    built->spec = *spec;
    spec->op->build(built);
    for (uint32_t index = 0; index < built->stage_count; index++) {
        qc_stage *stage = &built->stages[index];
        /* A chain may have found no kernel for a stage. */
        if (stage->kernel && qc_stage_quantizes(stage)) {
            stage->output_min = qc_type_least(stage->output->type);
            stage->output_max = qc_type_most(stage->output->type);
        }
    }
}

qc_tensor *qc_case_add_tensor(qc_case *built, const char *label, qc_tensor tensor) {
    tensor.struct_size = sizeof tensor;
    tensor.index = built->tensor_count++;
    tensor.rank = tensor.rank == 0 ? 4 : tensor.rank;
    tensor.scale = 1;
    tensor.inverse_scale = 1;
    tensor.bytes = qc_layout_bytes(&tensor);
    tensor.guard_bytes = QC_GUARD_BYTES;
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
                        .schemes = built->spec.schemes,
                        .new_submit =
                            built->stage_count > 0 && qc_spec_has(&built->spec, QC_OPTION_SUBMITS)};
    built->stage_count++;
    return stage;
}

uint32_t qc_case_stage_of(const qc_case *built, const qc_tensor *tensor) {
    uint32_t stage = 0;
    while (stage + 1 < built->stage_count && built->stages[stage].output->index < tensor->index) {
        stage++;
    }
    return stage;
}

bool qc_case_owns_values(const qc_case *built, const qc_tensor *tensor) {
    return tensor->role != QC_ROLE_SCRATCH &&
           tensor != built->stages[built->stage_count - 1].output;
}
