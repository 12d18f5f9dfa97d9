#version 450
#extension GL_GOOGLE_include_directive : require

// One input channel a group, with any multiplier: one word a thread. The dot products run along the
// taps, so four taps of four channels are loaded, and then transposed.

#include "conv/tile.glsl"

#include "conv/epilogue.glsl"
#include "conv/taps.glsl"

void main() {
    ivec4 at;
    if (!find_tile(1, 4, at)) {
        return;
    }
    // Whatever the multiplier, a word of outputs draws on a single word of inputs.
    ivec4 channels = min(at.z + ivec4(0, 1, 2, 3), target.sizes.z - 1) / group_outputs;
    ivec4 lanes = channels & 3;
    ivec2 corner = window_corner(at);
    ivec2 tap = ivec2(0);
    ivec4 sums = ivec4(0);
    for (int k = 0; k < depth_words; k++) {
        // Taps past the last have weights of 0.
        ivec4 by_tap;
        for (int i = 0; i < 4; i++) {
            by_tap[i] = load_tap(ivec4(corner + tap * window.dilation, channels.x & ~3, at.w));
            tap = tap.x + 1 < window.taps.x ? ivec2(tap.x + 1, tap.y) : ivec2(0, tap.y + 1);
        }
        ivec4 by_lane = transpose_bytes(by_tap);
        ivec4 values =
            ivec4(by_lane[lanes.x], by_lane[lanes.y], by_lane[lanes.z], by_lane[lanes.w]);
        sums = add_dots(sums, values, load_weights(at.z, k));
    }
    store_position(at, sums, channel_table[at.z >> 2]);
}
