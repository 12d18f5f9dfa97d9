#ifndef QC_TESTS_PROGRAMS_SUPPORT_H
#define QC_TESTS_PROGRAMS_SUPPORT_H

#include "cases/programs/profile.h"

/* A part of what a device with every feature has; for every fourth seed, with no optional type. */
static inline qc_program_profile sample_profile(uint64_t seed) {
    const char *features[16 + QC_PROGRAM_FEATURE_COUNT] = {"spirv1.4",
                                                           "spirv1.5",
                                                           "spirv1.6",
                                                           "computeFullSubgroups",
                                                           "subgroupSize4",
                                                           "subgroupSize8",
                                                           "subgroupSize64",
                                                           "matrix8x8x8-s8-s8-s32",
                                                           "matrix8x8x8-u8-u8-u32",
                                                           "matrix16x8x32-u8-s8-s32-saturating",
                                                           "matrix8x8x8-f16-f16-f32",
                                                           "matrix8x8x8-f16-f16-f16"};
    for (unsigned i = 0; i < QC_PROGRAM_FEATURE_COUNT; i++) {
        features[12 + i] = qc_program_feature_names[i];
    }
    qc_random random = {seed};
    qc_program_profile profile = qc_profile_draw(features, &random);
    if (seed % 4 == 3 && !profile.matrix.m) {
        profile.features &= ~(QC_NEEDS(DOT_PRODUCT) - 1);
    }
    return profile;
}

#endif
