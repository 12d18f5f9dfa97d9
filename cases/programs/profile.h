/* What a generated program may use. It is part of the case's name, so no device changes a program.
 */
#ifndef QC_CASES_PROGRAMS_PROFILE_H
#define QC_CASES_PROGRAMS_PROFILE_H

#include "cases/random.h"
#include "programs/features.h"
#include "util/error.h"

/* One integer configuration of cooperative matrices, or zeros. */
typedef struct qc_profile_matrix {
    uint32_t m, n, k;
    qc_value_type a, b, c; /* scalars, whose signs are the configuration's */
    bool saturating;
    bool float32, float16; /* whether accumulators of these types and sizes may be used too */
} qc_profile_matrix;

typedef struct qc_program_profile {
    uint32_t features; /* a mask of QC_NEEDS() */
    uint32_t spirv_minor;
    bool pairs;             /* many scalar expressions of depth 2, and nothing else */
    bool corners;           /* more of what is rare in real code, where drivers have had faults */
    uint32_t subgroup_size; /* 0 for no subgroup operations */
    qc_profile_matrix matrix;
} qc_program_profile;

#define QC_PROFILE_CAPACITY 96

/* Such as "f7f-v5", or "f1ff-v6-g32-m16x8x32-s8-s8-s32-sat-f32". */
void qc_profile_print(const qc_program_profile *profile, char text[QC_PROFILE_CAPACITY]);
bool qc_profile_parse(const char *text, qc_program_profile *profile, qc_error *error);

/* A random part of what a device has. `features` is as qc_device_info has it. */
qc_program_profile qc_profile_draw(const char *const *features, qc_random *random);

#endif
