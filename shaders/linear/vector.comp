#version 450
#extension GL_GOOGLE_include_directive : require
#include "linear/extensions.glsl"

// A matrix times a vector. A workgroup takes one row and a few outputs, its invocations share out
// the depth, and their sums are reduced: with SUBGROUPS by subgroup operations, or else by a tree
// in shared memory. The activations are floats, or with DOT_FORM codes.

#include "linear/target.glsl"

layout(constant_id = 3) const int THREADS = 64;
layout(constant_id = 5) const int FOURS = 2; // of outputs

vec4 totals[FOURS];

#if defined(NARROW)
#include "linear/vector_narrow.glsl"
#elif defined(DOT_FORM)
#include "linear/vector_codes.glsl"
#else
#include "linear/vector_floats.glsl"
#endif

shared vec4 partial_sums[THREADS * FOURS];

// Both forms give invocation i the sum for the ith four outputs.
#ifdef SUBGROUPS
vec4 reduce(int thread) {
    [[unroll]] for (int i = 0; i < FOURS; i++) {
        vec4 sum = subgroupAdd(totals[i]);
        if (subgroupElect()) {
            partial_sums[gl_SubgroupID * FOURS + i] = sum;
        }
    }
    barrier();
    vec4 sum = vec4(0.0);
    for (uint subgroup = 0; subgroup < gl_NumSubgroups; subgroup++) {
        sum += partial_sums[subgroup * FOURS + min(thread, FOURS - 1)];
    }
    return sum;
}
#else
vec4 reduce(int thread) {
    [[unroll]] for (int i = 0; i < FOURS; i++) {
        partial_sums[thread * FOURS + i] = totals[i];
    }
    barrier();
    for (int apart = THREADS * FOURS / 2; apart >= FOURS; apart >>= 1) {
        for (int at = thread; at < apart; at += THREADS) {
            partial_sums[at] += partial_sums[at + apart];
        }
        barrier();
    }
    return partial_sums[min(thread, FOURS - 1)];
}
#endif

void main() {
    Tile tile;
    int row_start;
    if (!locate_vector(4 * FOURS, tile, row_start)) {
        return;
    }
    int thread = int(gl_LocalInvocationID.x);
    [[unroll]] for (int i = 0; i < FOURS; i++) {
        totals[i] = vec4(0.0);
    }
    add_share(tile, row_start, thread);
    vec4 sum = reduce(thread);
    int column = tile.first_output + 4 * thread;
    if (thread < FOURS && column < outputs) {
        store_floats(tile.first_row, column, sum + intBitsToFloat(load_biases(column)));
    }
}
