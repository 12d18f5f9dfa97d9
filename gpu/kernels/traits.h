/* What a planner may know of a device: plain data, so that planning needs no driver. */
#ifndef QC_GPU_KERNELS_TRAITS_H
#define QC_GPU_KERNELS_TRAITS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum qc_feature {
    QC_FEATURE_INTEGER_DOT_PRODUCT,
    QC_FEATURE_INT8,
    QC_FEATURE_INT16,
    QC_FEATURE_INT64,
    QC_FEATURE_FLOAT16,
    QC_FEATURE_STORAGE_8BIT,
    QC_FEATURE_STORAGE_16BIT,
    QC_FEATURE_SUBGROUP_ARITHMETIC,
    QC_FEATURE_SUBGROUP_SHUFFLE,
    QC_FEATURE_SUBGROUP_SIZE_CONTROL,
    QC_FEATURE_FULL_SUBGROUPS,
    QC_FEATURE_MEMORY_MODEL,
    QC_FEATURE_COOPERATIVE_MATRIX,
    QC_FEATURE_ROUNDING_TOWARD_ZERO, /* fp32, through float controls */
    QC_FEATURE_FLUSH_DENORMALS,      /* likewise */
    QC_FEATURE_COUNT
} qc_feature;

/* A subgroup-scope multiply-add that the device lists: A is m x k, B is k x n. */
typedef struct qc_matrix_size {
    uint32_t m, n, k;
} qc_matrix_size;

#define QC_MAX_MATRIX_SIZES 16

typedef struct qc_matrix_sizes {
    qc_matrix_size sizes[QC_MAX_MATRIX_SIZES];
    uint32_t count;
} qc_matrix_sizes;

typedef struct qc_traits {
    uint32_t vendor_id;
    bool is_cpu;
    uint32_t features; /* a mask of QC_BIT(qc_feature) */
    uint32_t max_group_count[3];
    uint32_t max_local_size[3];
    uint32_t max_invocations;
    uint32_t max_shared_bytes;
    uint32_t max_push_bytes;
    uint32_t max_storage_buffers;
    uint32_t max_storage_range;
    uint32_t max_image_2d;
    uint32_t max_image_3d;
    uint64_t max_allocation;
    uint32_t subgroup_size, min_subgroup_size, max_subgroup_size;
    qc_matrix_sizes int8_matrices; /* int8 by int8 into int32, not saturating */
    qc_matrix_sizes fp16_matrices; /* fp16 by fp16 into fp32 */
} qc_traits;

/* As the Vulkan specification spells it, such as "shaderIntegerDotProduct". */
const char *qc_feature_name(qc_feature feature);

/* Lowers every limit to the least that Vulkan guarantees. */
void qc_traits_keep_minimum_limits(qc_traits *traits);

#endif
