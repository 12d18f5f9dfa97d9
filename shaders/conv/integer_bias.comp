#version 450
#extension GL_GOOGLE_include_directive : require

// Any conv with an int32 bias, zero points of weights and a clamp, between channel layouts: one
// word a thread. With UINT8 every byte is unsigned. With TWICE there is no float.

#define CLAMPS

#include "conv/tile.glsl"

#include "conv/taps.glsl"
#include "include/fixed_point.glsl"
#include "include/target.glsl"

// Of four output channels.
struct Channels {
    ivec4 offsets; // the bias, and the terms that do not depend on the input
    ivec4 weight_zero_points;
    ivec4 multipliers; // without TWICE, the bits of the fp32 factor
    ivec4 exponents;
};

layout(binding = 4, std430) readonly buffer ChannelTable {
    Channels channel_table[];
};

// In steps from the target's zero point, and within the bounds.
ivec4 scale(ivec4 sums, Channels channels) {
    ivec2 steps = bounds - target.zero_point;
#ifdef TWICE
    return clamp(multiply_twice(sums, channels.multipliers, channels.exponents), steps.x, steps.y);
#else
    vec4 real = vec4(sums) * intBitsToFloat(channels.multipliers);
    return ivec4(roundEven(clamp(real, float(steps.x), float(steps.y))));
#endif
}

void main() {
    ivec4 at;
    if (!find_tile(1, 4, at)) {
        return;
    }
    Channels channels = channel_table[at.z >> 2];
    ivec2 corner = window_corner(at);
    // Partial sums may wrap around; the whole sum fits.
    ivec4 sums = channels.offsets;
    int last_group = group_of(at.z + 3);
    for (int group = group_of(at.z); group <= last_group; group++) {
        ivec4 mask = group_mask(at.z, group);
        int input_sum = 0;
        ivec2 tap = ivec2(0);
        int c = 0;
        for (int k = 0; k < depth_words; k++) {
            int inputs =
                load_tap(ivec4(corner + tap * window.dilation, group * group_inputs + c, at.w));
            sums = add_dots(sums, ivec4(inputs), load_weights(at.z, k) & mask);
            int ones = 0x01010101 >> (8 * max(c + 4 - group_inputs, 0));
            input_sum = add_dot(input_sum, inputs, ones);
            c += 4;
            if (c >= group_inputs) {
                c = 0;
                tap = tap.x + 1 < window.taps.x ? ivec2(tap.x + 1, tap.y) : ivec2(0, tap.y + 1);
            }
        }
        sums -= input_sum * (channels.weight_zero_points & mask);
    }
    target_words[word_index(TARGET_LAYOUT, target, at)] =
        pack_bytes(scale(sums, channels) + target.zero_point);
}
