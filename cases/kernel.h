/* A kernel's catalogue entry with its defaults, and its place among the others. */
#ifndef QC_CASES_KERNEL_H
#define QC_CASES_KERNEL_H

#include "qconform/backend.h"

static inline uint32_t qc_kernel_since(const qc_kernel *kernel) {
    return kernel->since == 0 ? 1 : kernel->since;
}

const char *qc_kernel_family(const qc_kernel *kernel);
uint32_t qc_kernel_float_types(const qc_kernel *kernel);

/* Where a kernel stands among those of its op and family. */
typedef struct qc_family_place {
    uint32_t position, count;
} qc_family_place;

qc_family_place qc_kernel_place(const qc_catalogue *catalogue, const qc_kernel *kernel);
bool qc_kernel_is_first_of_family(const qc_catalogue *catalogue, const qc_kernel *kernel);

/* Of an op that the catalogue has. */
const qc_kernel *qc_kernel_first_of_op(const qc_catalogue *catalogue, qc_op op);

/* Whether its step through K is so long that a workgroup, not a thread, must own a tile. */
static inline bool qc_kernel_is_tiled(const qc_kernel *kernel) {
    return kernel->tile_depth >= 16;
}

/* Whether it scales its accumulators in fixed point. An add's multipliers are its operands'. */
static inline bool qc_kernel_scales_in_fixed_point(const qc_kernel *kernel) {
    return kernel->multiplier_bits != 0 && kernel->op != QC_OP_ADD;
}

/* One of a kernel's tile members, with its default. */
int32_t qc_tile_edge(uint32_t tile);

/* The position of one of the bits of a kernel's mask, as `turn` goes round. */
uint32_t qc_rotate_bits(uint32_t mask, uint32_t turn);

#endif
