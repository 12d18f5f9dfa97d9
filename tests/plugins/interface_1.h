/* How far the frozen header of interface 1 reaches, for code that includes the present one. */
#ifndef QC_TESTS_PLUGINS_INTERFACE_1_H
#define QC_TESTS_PLUGINS_INTERFACE_1_H

#include <stddef.h>
#include <stdint.h>

typedef struct interface_extent {
    size_t kernel_bytes; /* without the padding at its end */
    size_t stage_bytes, tensor_bytes;
    uint32_t last_op, last_layout, last_type, last_role, last_depth_order;
    uint32_t kernel_flags;
} interface_extent;

extern const interface_extent interface_1;

#endif
