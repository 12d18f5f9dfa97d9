#version 450
#extension GL_GOOGLE_include_directive : require

// Any conv, between any two packed layouts: 4 widths by 4 channels a thread. Each tap's weights are
// padded to whole words.

#include "conv/tile.glsl"

#include "conv/epilogue.glsl"
#include "conv/taps.glsl"

void main() {
    ivec4 at;
    if (!find_tile(4, 4, at)) {
        return;
    }
    ivec2 corner = window_corner(at);
    ivec4 sums[4] = {ivec4(0), ivec4(0), ivec4(0), ivec4(0)};
    int last_group = group_of(at.z + 3);
    for (int group = group_of(at.z); group <= last_group; group++) {
        ivec4 mask = group_mask(at.z, group);
        // One loop, not three: some drivers limit the iterations of all loops together.
        ivec2 tap = ivec2(0);
        int c = 0;
        for (int k = 0; k < depth_words; k++) {
            ivec4 weights = load_weights(at.z, k) & mask;
            ivec4 from = ivec4(corner + tap * window.dilation, group * group_inputs + c, at.w);
            for (int i = 0; i < 4; i++, from.x += window.stride.x) {
                sums[i] = add_dots(sums[i], ivec4(load_tap(from)), weights);
            }
            c += 4;
            if (c >= group_inputs) {
                c = 0;
                tap = tap.x + 1 < window.taps.x ? ivec2(tap.x + 1, tap.y) : ivec2(0, tap.y + 1);
            }
        }
    }
    store_block(at, sums);
}
