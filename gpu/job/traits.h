/* What a planner may know of a device: plain data, so that planning needs no driver. */
#ifndef QC_GPU_JOB_TRAITS_H
#define QC_GPU_JOB_TRAITS_H

#include "util/strings.h"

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
    QC_FEATURE_ROUNDING_TOWARD_ZERO, /* float controls, of fp32 unless they say otherwise */
    QC_FEATURE_FLUSH_DENORMALS,
    QC_FEATURE_ROUNDING_TO_EVEN,
    QC_FEATURE_KEEP_DENORMALS,
    QC_FEATURE_KEEP_SPECIAL_VALUES, /* signed zeros, infinities and NaN */
    QC_FEATURE_ROUNDING_TOWARD_ZERO_FP16,
    QC_FEATURE_FLUSH_DENORMALS_FP16,
    QC_FEATURE_ROUNDING_TO_EVEN_FP16,
    QC_FEATURE_KEEP_DENORMALS_FP16,
    QC_FEATURE_KEEP_SPECIAL_VALUES_FP16,
    QC_FEATURE_UNIFORM_8BIT,
    QC_FEATURE_PUSH_8BIT,
    QC_FEATURE_UNIFORM_16BIT,
    QC_FEATURE_PUSH_16BIT,
    QC_FEATURE_SUBGROUP_VOTE,
    QC_FEATURE_SUBGROUP_BALLOT,
    QC_FEATURE_SUBGROUP_SHUFFLE_RELATIVE,
    QC_FEATURE_SUBGROUP_CLUSTERED,
    QC_FEATURE_SUBGROUP_QUAD,
    QC_FEATURE_SUBGROUP_ROTATE,
    QC_FEATURE_SUBGROUP_ROTATE_CLUSTERED,
    QC_FEATURE_SUBGROUP_EXTENDED_TYPES,
    QC_FEATURE_DEVICE_SCOPE, /* of the memory model */
    QC_FEATURE_BUFFER_ADDRESS,
    QC_FEATURE_ZERO_INITIALIZE,
    QC_FEATURE_MAINTENANCE_4, /* for LocalSizeId */
    QC_FEATURE_BUFFER_INT64_ATOMICS,
    QC_FEATURE_SHARED_INT64_ATOMICS,
    QC_FEATURE_BUFFER_ARRAY_INDEXING,
    QC_FEATURE_SPIRV_1_4,
    QC_FEATURE_SPIRV_1_5,
    QC_FEATURE_SPIRV_1_6,
    QC_FEATURE_WORKGROUP_MATRICES, /* these five are of VK_NV_cooperative_matrix2 */
    QC_FEATURE_FLEXIBLE_MATRICES,
    QC_FEATURE_MATRIX_CONVERSIONS,
    QC_FEATURE_PER_ELEMENT_OPERATIONS,
    QC_FEATURE_TENSOR_ADDRESSING,
    QC_FEATURE_COUNT
} qc_feature;

/* A set of features, such as QC_FEATURE(INT8) | QC_FEATURE(INT16). */
typedef uint64_t qc_features;

#define QC_FEATURE_BIT(feature) (UINT64_C(1) << (feature))
#define QC_FEATURE(name) QC_FEATURE_BIT(QC_FEATURE_##name)
#define QC_ALL_FEATURES (QC_FEATURE(COUNT) - 1)

/* A subgroup-scope multiply-add that the device lists: A is m x k, B is k x n. */
typedef struct qc_matrix_size {
    uint32_t m, n, k;
} qc_matrix_size;

typedef struct qc_matrix_component {
    char kind; /* 's', 'u' or 'f': signed, unsigned or IEEE float */
    uint8_t bits;
} qc_matrix_component;

typedef struct qc_matrix_configuration {
    qc_matrix_size size;
    qc_matrix_component a, b, c, result;
    bool saturating;
} qc_matrix_configuration;

#define QC_MAX_MATRICES 128

/* The one size of workgroup for which a planner asks for workgroup-wide matrices. */
#define QC_MATRIX_WORKGROUP_SIZE 128

/* Such matrices of int8 with int32 sums. All zeros where the device lists none. */
typedef struct qc_workgroup_matrices {
    qc_matrix_size granularity;
    uint32_t max_dimension;
    uint32_t reserved_shared_bytes;
} qc_workgroup_matrices;

typedef struct qc_traits {
    uint32_t vendor_id;
    bool is_cpu;
    bool unrolls_slowly;   /* a software driver, even where it is treated as a GPU */
    uint32_t vulkan_minor; /* the version is 1.N */
    qc_features features;
    qc_features missing_mandatory; /* which that version requires, and the device lacks */
    bool unified_memory;           /* host-visible memory is device-local too */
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
    bool can_require_subgroup_size; /* it has the feature, and lists the compute stage for it */
    uint32_t max_subgroups;         /* in a workgroup that requires a subgroup size */
    qc_matrix_configuration matrices[QC_MAX_MATRICES];
    uint32_t matrix_count;
    qc_workgroup_matrices workgroup_matrices;
} qc_traits;

/* As the Vulkan specification spells it, such as "shaderIntegerDotProduct". */
const char *qc_feature_name(qc_feature feature);

/* The feature that a SPIR-V version needs, as a module's header has it: none up to 0x10300. */
qc_features qc_spirv_version_features(uint32_t version);

/* The highest SPIR-V version that the device takes, in the same form. */
uint32_t qc_traits_spirv_version(const qc_traits *traits);

/* Whether it multiplies int8 by int8 into int32, without saturating. */
bool qc_matrix_is_int8(const qc_matrix_configuration *matrix);

/* Adds what `devices` lists and --require-feature tests: each feature's name, "subgroupSize8" for
 * each size that a pipeline can count on, and "matrix16x16x32-s8-u8-s32" for each configuration,
 * with the result's type too where it is not C's, and "-saturating" where it is so. */
void qc_traits_list_features(const qc_traits *traits, qc_strings *names);

/* Lowers every limit to the least that Vulkan guarantees. */
void qc_traits_keep_minimum_limits(qc_traits *traits);

#endif
