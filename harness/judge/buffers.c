#include "harness/judge/buffers.h"

#include <stdlib.h>

bool qc_buffers_create(qc_buffers *buffers, qc_case *built, const qc_case *largest,
                       uint64_t garbage_seed) {
    qc_random garbage = {garbage_seed};
    for (uint32_t index = 0; index < built->tensor_count; index++) {
        qc_tensor room = largest->tensors[index];
        if (!qc_guarded_create(&buffers->guarded[index], &room, &garbage)) {
            return false;
        }
        buffers->guarded[index].tensor = &built->tensors[index];
        built->tensors[index].data = room.data;
    }
    for (uint32_t stage = 0; stage < built->stage_count; stage++) {
        const qc_tensor *output = built->stages[stage].output;
        buffers->actual[stage] =
            qc_layout_is_values(output) ? output->data : malloc(qc_values_bytes(output));
        if (!buffers->actual[stage]) {
            return false;
        }
    }
    return true;
}

void qc_buffers_fill(const qc_buffers *buffers, const qc_case *built) {
    for (uint32_t index = 0; index < built->tensor_count; index++) {
        const qc_tensor *tensor = &built->tensors[index];
        qc_guarded_fill_with_garbage(&buffers->guarded[index]);
        if (qc_tensor_is_read_only(tensor)) {
            qc_layout_pack(tensor, built->values[index], tensor->data);
        }
    }
    for (uint32_t stage = 0; stage < built->stage_count; stage++) {
        const qc_tensor *output = built->stages[stage].output;
        qc_poison(output, built->ranges[stage].lowest, buffers->actual[stage]);
        qc_layout_pack(output, buffers->actual[stage], output->data);
    }
}

void qc_buffers_free(qc_buffers *buffers, const qc_case *built) {
    for (uint32_t stage = 0; stage < built->stage_count; stage++) {
        if (!qc_layout_is_values(built->stages[stage].output)) {
            free(buffers->actual[stage]);
        }
    }
    for (uint32_t index = 0; index < built->tensor_count; index++) {
        qc_guarded_free(&buffers->guarded[index]);
    }
}
