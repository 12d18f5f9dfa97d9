#include "harness/judge/other_shape.h"

#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

void qc_other_shape_adopt(qc_other_shape *other, const qc_case *own, const char *name) {
    qc_case *built = &other->built;
    for (uint32_t index = 0; index < built->tensor_count; index++) {
        qc_tensor *tensor = &built->tensors[index];
        tensor->scale = own->tensors[index].scale;
        tensor->inverse_scale = own->tensors[index].inverse_scale;
        tensor->zero_point = own->tensors[index].zero_point;
        tensor->data = own->tensors[index].data;
    }
    for (uint32_t index = 0; index < built->stage_count; index++) {
        qc_stage *stage = &built->stages[index];
        *stage = own->stages[index];
        const qc_tensor **const members[] = {&stage->input,
                                             &stage->input_b,
                                             &stage->weights,
                                             &stage->weight_scales,
                                             &stage->bias,
                                             &stage->columns,
                                             &stage->output,
                                             &stage->weight_zero_points,
                                             &stage->weight_offsets,
                                             &stage->input_scales,
                                             &stage->input_zero_points,
                                             &stage->output_scales,
                                             &stage->output_zero_points};
        for (size_t member = 0; member < QC_COUNT(members); member++) {
            const qc_tensor *tensor = *members[member];
            *members[member] = tensor ? &built->tensors[tensor->index] : NULL;
        }
    }
    qc_case_problem_make(&other->made, built, name);
}

/* From the second value on, so that a result that is left over from this shape is wrong later. */
static bool pack_repeated(const qc_tensor *tensor, const qc_tensor *own, const char *values) {
    const size_t size = qc_value_bytes(tensor->type);
    const size_t count = qc_tensor_elements(own);
    char *repeated = malloc(qc_values_bytes(tensor));
    if (!repeated) {
        return false;
    }
    for (size_t index = 0; index < qc_tensor_elements(tensor); index++) {
        memcpy(repeated + index * size, values + (index + 1) % count * size, size);
    }
    qc_layout_pack(tensor, repeated, tensor->data);
    free(repeated);
    return true;
}

bool qc_other_shape_fill(const qc_other_shape *other, const qc_case *own,
                         const qc_buffers *buffers) {
    for (uint32_t index = 0; index < own->tensor_count; index++) {
        const qc_tensor *tensor = &other->built.tensors[index];
        qc_guarded guarded = buffers->guarded[index];
        guarded.tensor = tensor;
        qc_guarded_fill_with_garbage(&guarded);
        if (tensor->role == QC_ROLE_CONSTANT) {
            qc_layout_pack(tensor, own->values[index], tensor->data);
        } else if (tensor->role == QC_ROLE_INPUT &&
                   !pack_repeated(tensor, &own->tensors[index], own->values[index])) {
            return false;
        }
    }
    return true;
}
