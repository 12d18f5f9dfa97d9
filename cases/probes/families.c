#include "cases/probes/families.h"

#include "util/memory.h"

#include <string.h>

/* No multiple of any usual local size, and enough for every byte in every lane. */
#define USUAL_ITEMS 1000

#define SWEEPS QC_PROBE_SWEEPS_LOCAL_SIZES
#define UNSTEADY QC_PROBE_MAY_BE_UNSTEADY

#define BYTES(name, what, filler)                                                                  \
    { name, "bytes", what, .fill = (filler), .many_items = 65536 }
#define ARITHMETIC(name, what, filler)                                                             \
    { name, "arithmetic", what, .fill = (filler), .many_items = 100000 }
#define DOT(name, instruction)                                                                     \
    {                                                                                              \
        name, "dot", instruction " on edge bytes and accumulators near their limits",              \
            .fill = qc_probe_fill_dots, .traits = QC_PROBE_LOOPS_IN_SMOKE,                         \
            .many_items = 2 * QC_PROBE_EDGE_PAIRS, .steps = {1, 9, 2, 64}, .most_steps = 4096      \
    }

static const qc_probe_family families[] = {
    {"loop", "loops", "a long loop, which must make every step", .fill = qc_probe_fill_random,
     .items = 20, .steps = {1000, 70000, 131072, 1000000}, .most_steps = 1 << 24},

    BYTES("bytes-signed", "the four signed bytes of a word", qc_probe_fill_bytes),
    BYTES("bytes-unsigned", "the four unsigned bytes of a word", qc_probe_fill_bytes),
    BYTES("bytes-pack", "four bytes packed into a word", qc_probe_fill_lanes),
    BYTES("bytes-float", "signed and unsigned bytes converted to floats", qc_probe_fill_bytes),
    BYTES("shorts", "the signed and unsigned halves of a word", qc_probe_fill_bytes),
    BYTES("half-widen", "fp16 converted to fp32", qc_probe_fill_halves),
    BYTES("half-narrow", "fp32 converted to fp16", qc_probe_fill_narrow_floats),
    {"bytes-update", "bytes", "bytes of a buffer that are updated in place",
     .fill = qc_probe_fill_random, .traits = SWEEPS | UNSTEADY, .many_items = 100000},

    DOT("dot-s", "OpSDot"),
    DOT("dot-u", "OpUDot"),
    DOT("dot-su", "OpSUDot"),
    DOT("accsat-s", "OpSDotAccSat"),
    DOT("accsat-u", "OpUDotAccSat"),
    DOT("accsat-su", "OpSUDotAccSat"),

    ARITHMETIC("multiply", "products of integers of every length", qc_probe_fill_integers),
    ARITHMETIC("divide", "quotients and remainders of positive integers", qc_probe_fill_positives),
    {"address", "arithmetic", "a large product as an index", .fill = qc_probe_fill_random,
     .items = 70000, .many_items = (1 << 24) + 1000},
    ARITHMETIC("int-to-float", "integers of every length as floats", qc_probe_fill_integers),
    ARITHMETIC("float-to-int", "floats clamped and converted to integers", qc_probe_fill_floats),
    ARITHMETIC("round", "roundEven on and next to ties", qc_probe_fill_ties),
    ARITHMETIC("clamp-int", "min, max and clamp of integers", qc_probe_fill_integers),
    ARITHMETIC("clamp-float", "min, max and clamp of floats", qc_probe_fill_floats),
    ARITHMETIC("float-multiply", "fp32 products at full precision", qc_probe_fill_floats),
    ARITHMETIC("float-add", "fp32 sums at full precision", qc_probe_fill_near_floats),
    ARITHMETIC("float-fma", "fma of values that need all 24 bits", qc_probe_fill_exact_products),
    ARITHMETIC("bit-search", "findMSB, findLSB, bitCount and bitfieldReverse",
               qc_probe_fill_integers),
    ARITHMETIC("mixed-sign", "signed and unsigned opcodes on types of the other sign",
               qc_probe_fill_integers),

    {"component-read", "indexing", "a read of a vector's component, chosen after compiling",
     .fill = qc_probe_fill_random, .most_variant = 3},
    {"component-write", "indexing", "a write to a vector's component, chosen after compiling",
     .fill = qc_probe_fill_random, .most_variant = 3},

    {"constant", "specialization", "a specialization constant as a length, a count or a splat",
     .fill = qc_probe_fill_random, .least_variant = 1, .most_variant = 9},
    {"constant-shared", "specialization", "a shared array whose length is chosen through ?:",
     .fill = qc_probe_fill_random, .traits = SWEEPS, .least_variant = 1, .most_variant = 4},
    {"local-size", "specialization", "a local size from specialization constants",
     .fill = qc_probe_fill_random, .traits = SWEEPS},

    {"load", "loads", "four words loaded from a buffer or an image", .fill = qc_probe_fill_random,
     .traits = UNSTEADY, .many_items = 250000},

    {"shared-struct", "shared memory", "32-byte structs in shared memory, across a barrier",
     .fill = qc_probe_fill_random, .traits = SWEEPS | UNSTEADY, .many_items = 100000},
    {"shared-phases", "shared memory", "one shared array reused in two phases",
     .fill = qc_probe_fill_random, .traits = SWEEPS | UNSTEADY, .many_items = 100000},
    {"neighbour-store", "shared memory", "neighbours that store to components of one vector",
     .fill = qc_probe_fill_random, .traits = SWEEPS | UNSTEADY, .many_items = 100000},
    {"early-return", "shared memory", "a barrier that follows an early return of whole workgroups",
     .fill = qc_probe_fill_random, .traits = SWEEPS | UNSTEADY, .many_items = 100000},
    {"subgroup-sum", "shared memory", "a workgroup's sum made of its subgroups' sums",
     .fill = qc_probe_fill_random, .traits = SWEEPS | QC_PROBE_HAS_SUBGROUP_SIZE},

    {"order-push", "ordering", "dispatches of one pipeline that differ only in push constants",
     .fill = qc_probe_fill_random, .traits = UNSTEADY, .many_items = 100000, .steps = {4, 2, 64},
     .most_steps = 256},
    {"order-scratch", "ordering", "a scratch buffer rewritten behind the weakest legal barrier",
     .fill = qc_probe_fill_random, .traits = UNSTEADY, .many_items = 250000, .steps = {4, 2, 32},
     .most_steps = 256},

    {"branch", "branches", "a checked and an unchecked tile loop, with neighbours diverging",
     .fill = qc_probe_fill_tiles, .traits = SWEEPS},

    {"matrix", "cooperative matrix", "a matrix product whose bounds and epilogue are uniforms",
     .fill = qc_probe_fill_random, .traits = QC_PROBE_IS_A_MATRIX | QC_PROBE_HAS_NO_LOCAL_SIZE,
     .items = 128, .many_items = 2048, .steps = {2, 1, 3, 9}, .most_steps = 16, .most_variant = 1},
    {"gemm", "instability", "a matrix product that must not depend on the local size",
     .fill = qc_probe_fill_random, .traits = QC_PROBE_IS_A_MATRIX | SWEEPS | UNSTEADY, .items = 128,
     .many_items = 2048, .steps = {2, 1, 9}, .most_steps = 16},
};

const qc_probe_family *qc_probe_family_of(const qc_kernel *kernel) {
    for (size_t i = 0; kernel->family && i < QC_COUNT(families); i++) {
        if (strcmp(families[i].name, kernel->family) == 0) {
            return &families[i];
        }
    }
    return NULL;
}

void qc_probe_set_defaults(const qc_probe_family *family, uint32_t *parameters) {
    parameters[QC_PROBE_ITEMS] = family->items ? family->items : USUAL_ITEMS;
    parameters[QC_PROBE_LOCAL_X] = QC_PROBE_USUAL_LOCAL_SIZE;
    parameters[QC_PROBE_LOCAL_Y] = 1;
    parameters[QC_PROBE_SUBGROUP] = 0;
    parameters[QC_PROBE_STEPS] = family->steps[0];
    parameters[QC_PROBE_VARIANT] = family->most_variant;
}

uint32_t qc_probe_item_multiple(const qc_probe_family *family) {
    return family->traits & QC_PROBE_IS_A_MATRIX ? 64 : 1;
}
