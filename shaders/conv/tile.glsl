// What the convs without shared memory have in common: a thread owns a tile of whole target words,
// and walks through the groups that the tile's channels belong to.

#include "include/dispatch.glsl"
#ifndef WITHOUT_WEIGHTS
#include "include/dot.glsl"
#endif
#include "include/tensor.glsl"

layout(push_constant) uniform Push {
    int group_inputs; // for a GEMM on columns, K
    int group_outputs;
    int depth_words; // of the packed weights
    bool relu;
    int first_row; // rows run through all images
    int end_row;
    int source_origin; // words of the source that lie before its buffer
#ifdef CLAMPS
    ivec2 bounds; // the least and the greatest result, which stand in for `relu`
#endif
#ifdef TRANSPOSED
    ivec2 tap_step;    // between the taps that land on one position
    ivec2 source_step; // between the places that those taps come from
#endif
};

#ifndef WITHOUT_WEIGHTS
#ifdef WEIGHTS_IN_IMAGE
layout(binding = 3) uniform highp isampler2D weight_image;
#else
layout(binding = 3, std430) readonly buffer Weights {
    ivec4 weight_blocks[];
};
#endif

// One word of K for each of the four channels from `channel` on.
ivec4 load_weights(int channel, int depth_word) {
#ifdef WEIGHTS_IN_IMAGE
    return texelFetch(weight_image, ivec2(depth_word, channel >> 2), 0);
#else
    return weight_blocks[(channel >> 2) * depth_words + depth_word];
#endif
}
#endif

// The first position of this thread's tile. False for a thread that has none.
bool find_tile(int tile_width, int tile_channels, out ivec4 at) {
    int channel_tiles = (target.sizes.z + tile_channels - 1) / tile_channels;
    int width_tiles = (target.sizes.x + tile_width - 1) / tile_width;
    uint rest = thread_index();
    int row = first_row + take(rest, width_tiles * channel_tiles);
    at.x = take(rest, channel_tiles) * tile_width;
    at.z = int(rest) * tile_channels;
    at.w = row / target.sizes.y;
    at.y = row - at.w * target.sizes.y;
    return row < end_row;
}

int group_of(int channel) {
    return min(channel, target.sizes.z - 1) / group_outputs;
}

// All bits set for those of the four channels from `channel` on that are the group's.
ivec4 group_mask(int channel, int group) {
    uvec4 within_group = uvec4(channel + ivec4(0, 1, 2, 3) - group * group_outputs);
    return -ivec4(lessThan(within_group, uvec4(group_outputs)));
}

// The source's (x, y) under the first tap of a target position's window.
ivec2 window_corner(ivec4 at) {
    return at.xy * window.stride - window.pad;
}
