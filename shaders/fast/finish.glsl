// From the sums of four channels to the target.

#include "fast/geometry.glsl"
#include "include/bytes.glsl"
#include "include/target.glsl"

// The planner folds every scale into one multiply-add.
struct Folded {
    vec4 scales;
    vec4 biases;
    ivec4 offsets; // takes the source's zero point out of a sum of raw products
};

#ifndef FLOATS
layout(binding = 4, std430) readonly buffer FoldedTable {
    Folded folded_table[];
};
#endif

int requantize(ivec4 accumulators, Folded folded) {
    vec4 steps = clamp(vec4(accumulators) * folded.scales + folded.biases, lowest, highest);
    return pack_bytes(floatBitsToInt(roundEven(steps) + byte_maker));
}

// To NCHW, as 32-bit elements. `offset` is the target's pixel_offset().
void store_accumulators(int offset, int channel, int end_channel, ivec4 accumulators) {
    [[dont_unroll]] for (int c = channel; c < min(channel + 4, end_channel); c++) {
        target_words[offset + c * target.strides.z] = accumulators.x;
        accumulators = accumulators.yzwx;
    }
}
