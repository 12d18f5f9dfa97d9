/* What a program needs of a device. */
#ifndef QC_PROGRAMS_FEATURES_H
#define QC_PROGRAMS_FEATURES_H

#include "programs/program.h"

/* Case names hold masks of these, so the order is fixed. */
typedef enum qc_program_feature {
    QC_NEEDS_INT8,
    QC_NEEDS_INT16,
    QC_NEEDS_INT64,
    QC_NEEDS_FLOAT16,
    QC_NEEDS_STORAGE_8,
    QC_NEEDS_STORAGE_16,
    QC_NEEDS_DOT_PRODUCT,
    QC_NEEDS_ADDRESSES,
    QC_NEEDS_ZEROED_SHARED,
    QC_NEEDS_LOCAL_SIZE_ID,
    QC_NEEDS_MEMORY_MODEL,
    QC_NEEDS_BUFFER_ATOMICS_64,
    QC_NEEDS_SHARED_ATOMICS_64,
    QC_NEEDS_SUBGROUP_TYPES,
    QC_NEEDS_SUBGROUP_ARITHMETIC,
    QC_NEEDS_SUBGROUP_CLUSTERS,
    QC_NEEDS_SUBGROUP_SHUFFLE,
    QC_NEEDS_SUBGROUP_RELATIVE,
    QC_NEEDS_SUBGROUP_BALLOT,
    QC_NEEDS_SUBGROUP_VOTE,
    QC_NEEDS_SUBGROUP_QUAD,
    QC_PROGRAM_FEATURE_COUNT
} qc_program_feature;

#define QC_NEEDS(name) (UINT32_C(1) << QC_NEEDS_##name)

/* As the Vulkan specification spells them. */
extern const char *const qc_program_feature_names[QC_PROGRAM_FEATURE_COUNT];

/* Masks of QC_NEEDS(). The header has the rest: the version, the subgroup size and the matrices. */
uint32_t qc_program_features(const qc_program *program);
uint32_t qc_type_features(qc_value_type type);
uint32_t qc_storage_features(qc_value_type type); /* to keep it in a buffer, beside those */
uint32_t qc_subgroup_features(qc_opcode opcode, uint32_t number);

#endif
