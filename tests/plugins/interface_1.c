#include "tests/plugins/interface_1.h"

#include "tests/plugins/frozen_v1/qconform/backend.h"

const interface_extent interface_1 = {
    .kernel_bytes = offsetof(qc_kernel, multiplier_bits) + sizeof(uint32_t),
    .stage_bytes = sizeof(qc_stage),
    .tensor_bytes = sizeof(qc_tensor),
    .last_op = QC_OP_ADD, /* the one after it is the built-in backend's alone */
    .last_layout = QC_LAYOUT_TEXELS,
    .last_type = QC_TYPE_F32,
    .last_role = QC_ROLE_SCRATCH,
    .last_depth_order = QC_DEPTH_PADDED_TAPS,
    .kernel_flags = 2 * QC_KERNEL_ALL_DEPTH_ORDERS - 1,
};
