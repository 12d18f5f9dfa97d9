#version 450
#extension GL_GOOGLE_include_directive : require

// A 1x1 conv with any groups, strides and pads. It is also the GEMM that follows im2col.

#include "conv/tile.glsl"

#include "conv/epilogue.glsl"
#include "conv/taps.glsl"

ivec4 load_widths(ivec4 at, int channel) {
    ivec4 from = ivec4(window_corner(at), channel, at.w);
    ivec4 words;
    for (int i = 0; i < 4; i++, from.x += window.stride.x) {
        words[i] = load_tap(from);
    }
    return words;
}

void store_half(ivec4 at, ivec4 sums[4]) {
    store_block(at, sums);
}

#include "conv/gemm.glsl"
