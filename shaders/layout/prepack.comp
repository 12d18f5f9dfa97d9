#version 450
#extension GL_GOOGLE_include_directive : require

// Weights to blocks of 4 output channels by 4 steps of K, one block a thread: a texel with
// TO_IMAGE, or else an ivec4. A block's word is one channel's. Padding is 0, so that whatever a
// conv multiplies it by drops out.

#include "include/dispatch.glsl"
#include "include/source.glsl"

// The values of qc_depth_order.
const int CHANNEL_INNERMOST = 0;
const int WINDOW_INNERMOST = 1;
const int PADDED_TAPS = 2;

layout(push_constant) uniform Push {
    int depth_order;
    int depth_words;
};

#ifdef TO_IMAGE
layout(binding = 1, rgba32i) writeonly uniform iimage2D target_image;
#else
layout(binding = 1, std430) writeonly buffer Target {
    ivec4 target_blocks[];
};
#endif

int filter_word(int filter_index, ivec4 offsets, bvec4 is_weight) {
    if (filter_index >= source.sizes.w) {
        return 0;
    }
    ivec4 indices = filter_index * source.strides.w + offsets;
    return pack_bytes(mix(ivec4(0), BYTES_AT(source_words, indices), is_weight));
}

void main() {
    uint rest = thread_index();
    int row = take(rest, depth_words);
    int column = int(rest);
    if (row * 4 >= source.sizes.w) {
        return;
    }

    int taps = source.sizes.x * source.sizes.y;
    int channels = source.sizes.z;
    ivec4 k = column * 4 + ivec4(0, 1, 2, 3);
    ivec4 tap, channel;
    if (depth_order == WINDOW_INNERMOST) {
        channel = k / taps;
        tap = k - channel * taps;
    } else {
        int tap_length = depth_order == PADDED_TAPS ? (channels + 3) & ~3 : channels;
        tap = k / tap_length;
        channel = k - tap * tap_length;
    }
    bvec4 is_weight = lessThan(max(tap - taps, channel - channels), ivec4(0));
    ivec4 offsets = mix(ivec4(0), channel * source.strides.z + tap * source.strides.x, is_weight);

    ivec4 block;
    for (int i = 0; i < 4; i++) {
        block[i] = filter_word(row * 4 + i, offsets, is_weight);
    }
#ifdef TO_IMAGE
    imageStore(target_image, ivec2(column, row), block);
#else
    target_blocks[row * depth_words + column] = block;
#endif
}
