#include "cases/programs/suites.h"

#include "cases/programs/known.h"
#include "util/memory.h"

#include <string.h>

/* Programs of one profile. More than half of a suite needs no optional type, and half of those no
 * newer SPIR-V, so that a plain device still runs most of it. The first seeds are
 * chosen so that smoke meets no fault of the drivers that have executed it. */
typedef struct program_set {
    const char *profile;
    uint32_t first_seed;
    qc_counts counts;
} program_set;

static const program_set sets[] = {
    {"f0-v3", 4, {8, 130, 1000}},
    {"f7c0-v4", 10001, {2, 40, 400}},
    {"f7c0-v5", 20001, {2, 40, 400}},
    {"f7c0-v6", 30000, {4, 150, 1000}},
    {"f7f-v3", 40001, {7, 100, 1000}},
    {"f1fff-v5", 50000, {2, 40, 500}},
    {"f1fff-v6", 60008, {4, 60, 500}},
    {"f4f-v3-pairs", 130000, {0, 10, 400}},
    {"f1fc040-v3-g4", 70000, {1, 16, 100}},
    {"f1fffff-v5-g8", 80000, {1, 24, 200}},
    {"f1fffff-v5-g16", 90000, {0, 12, 100}},
    {"f1fffff-v5-g32", 100000, {1, 24, 200}},
    {"f1fffff-v5-g64", 110000, {0, 12, 100}},
    {"f4ff-v6-g8-m8x8x8-s8-s8-s32-f32-f16", 120000, {0, 6, 40}},
    {"f4ff-v6-g8-m8x8x8-u8-u8-u32-f32-f16", 121000, {0, 3, 20}},
    {"f4ff-v6-g16-m8x16x32-s8-s8-s32-f32", 122000, {0, 2, 20}},
    {"f4ff-v6-g32-m16x16x32-s8-s8-s32-f32-f16", 123000, {0, 6, 40}},
    {"f4ff-v6-g32-m16x8x32-u8-u8-u32-f32-f16", 124000, {0, 3, 20}},
    {"f4ff-v6-g32-m16x16x16-s8-s8-s32-f32-f16", 125000, {0, 2, 20}},
    {"f4ff-v6-g64-m16x16x16-u8-s8-s32-sat-f32", 126000, {0, 2, 20}},
};

static void generate(qc_generator *generator, const qc_kernel *kernel) {
    qc_spec spec = qc_generator_spec(generator, kernel);
    for (const qc_known_program *known = qc_known_programs;
         strcmp(kernel->name, "known") == 0 && known->name; known++) {
        spec.program.known = known;
        qc_generator_emit(generator, QC_SUITE_STANDARD, spec);
    }
    for (size_t i = 0; strcmp(kernel->name, "g1") == 0 && i < QC_COUNT(sets); i++) {
        qc_error ignored;
        (void)qc_profile_parse(sets[i].profile, &spec.program.profile, &ignored);
        for (uint32_t draw = 0; draw < qc_generator_count(generator, sets[i].counts); draw++) {
            spec.program.seed = sets[i].first_seed + draw;
            qc_generator_emit(generator, qc_counts_suite(sets[i].counts, draw), spec);
        }
    }
}

const qc_generator_kind qc_program_kinds[] = {{.since = 2, .generate = generate}, {0}};
