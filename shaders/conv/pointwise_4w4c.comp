#version 450
#extension GL_GOOGLE_include_directive : require

// A 1x1 conv with no stride and no pad, on 4w4c alone: every load and store is one ivec4.

#include "conv/tile.glsl"

#include "conv/epilogue.glsl"

layout(binding = 1, std430) writeonly buffer TargetBlocks {
    ivec4 target_blocks[];
};

layout(binding = 2, std430) readonly buffer SourceBlocks {
    ivec4 source_blocks[];
};

int block_index(Tensor tensor, ivec4 at) {
    return word_index(LAYOUT_4W4C, tensor, at) >> 2;
}

ivec4 load_widths(ivec4 at, int channel) {
    at.z = channel;
    ivec4 words = source_blocks[block_index(source, at)];
    int skipped = channel & 3;
    if (skipped != 0) {
        at.z = min(channel + 4, source.sizes.z - 1);
        ivec4 next = source_blocks[block_index(source, at)];
        for (int i = 0; i < 4; i++) {
            words[i] = funnel_shift(words[i], next[i], skipped);
        }
    }
    return words;
}

void store_half(ivec4 at, ivec4 sums[4]) {
    if (TARGET_LAYOUT == LAYOUT_NCHW) {
        store_block(at, sums);
        return;
    }
    Channels channels = channel_table[at.z >> 2];
    target_blocks[block_index(target, at)] =
        ivec4(requantize(sums[0], channels), requantize(sums[1], channels),
              requantize(sums[2], channels), requantize(sums[3], channels));
}

#include "conv/gemm.glsl"
