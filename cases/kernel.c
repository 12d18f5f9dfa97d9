#include "cases/kernel.h"

#include <string.h>

const char *qc_kernel_family(const qc_kernel *kernel) {
    return kernel->family ? kernel->family : kernel->name;
}

qc_family_place qc_kernel_place(const qc_catalogue *catalogue, const qc_kernel *kernel) {
    qc_family_place found = {0, 1};
    bool passed = false;
    for (uint32_t index = 0; index < catalogue->kernel_count; index++) {
        const qc_kernel *other = catalogue->kernels[index];
        if (other == kernel) {
            passed = true;
        } else if (other->op == kernel->op &&
                   strcmp(qc_kernel_family(other), qc_kernel_family(kernel)) == 0) {
            found.position += !passed;
            found.count++;
        }
    }
    return found;
}

bool qc_kernel_is_first_of_family(const qc_catalogue *catalogue, const qc_kernel *kernel) {
    return qc_kernel_place(catalogue, kernel).position == 0;
}

const qc_kernel *qc_kernel_first_of_op(const qc_catalogue *catalogue, qc_op op) {
    const qc_kernel *const *kernel = catalogue->kernels;
    while ((*kernel)->op != op) {
        kernel++;
    }
    return *kernel;
}

int32_t qc_tile_edge(uint32_t tile) {
    return tile == 0 ? 4 : (int32_t)tile;
}

uint32_t qc_kernel_float_types(const qc_kernel *kernel) {
    return kernel->float_types == 0 ? QC_BIT(QC_TYPE_F32) : kernel->float_types;
}

uint32_t qc_rotate_bits(uint32_t mask, uint32_t turn) {
    if (mask == 0) {
        return 0;
    }
    for (turn %= (uint32_t)__builtin_popcount(mask); turn > 0; turn--) {
        mask &= mask - 1;
    }
    return (uint32_t)__builtin_ctz(mask);
}
