// What the fast convs know of a problem. Layouts are strides here, and not constants, so that the
// pipelines multiply with tile shapes alone. Positions are ivec4(w, h, c, n).
#ifndef GEOMETRY_GLSL
#define GEOMETRY_GLSL

struct View {
    ivec4 sizes;
    // x leads to the next four widths. z leads to the next word of channels, or in NCHW, where
    // strides count elements, to the next channel.
    ivec4 strides;
    int width_stride; // within four widths
    int zero_word;    // the zero point in every byte
};

// Division by multiplying, for dividends below 2^31.
struct Divisor {
    int value;
    uint multiplier;
};

// What the first loads wait for. A uniform buffer would put one more cache miss ahead of them.
layout(push_constant) uniform Push {
    View source;
    ivec2 stride;
    ivec2 dilation;
    ivec2 pad;
    Divisor row_length;    // of the target, in what the shader counts: pixels or tiles
    Divisor image_rows;    // likewise
    Divisor channel_tiles; // of all bundles; a bundle is a run of groups that is treated as one
    Divisor bundle_tiles;
    Divisor inner_depth; // the length of K's inner axis: channels, or the window
    Divisor window_width;
    int bundle_inputs;
    int depth_quads; // of a packed filter; a quad is 16 bytes
};

layout(binding = 0, std140) uniform Rest {
    View target;
    int bundle_outputs;
    int window_height;
    bool window_innermost;
    bool channels_adjacent; // in the target's memory
    bool wants_accumulators;
    // In steps of the target's scale, before its zero point is added. ReLU is a lowest of 0.
    float lowest;
    float highest;
    // 1.5 * 2^23 plus the zero point. Adding it to a small whole number is exact, and leaves the
    // target's byte in the low bits of the float.
    float byte_maker;
};

// The quotient; the remainder stays in `rest`.
int take(inout int rest, Divisor divisor) {
    uint high, low;
    umulExtended(uint(rest), divisor.multiplier, high, low);
    int quotient = int((high + uint(rest)) >> (findMSB(uint(divisor.value - 1)) + 1));
    rest -= quotient * divisor.value;
    return quotient;
}

int width_offset(View view, int x) {
    return (x >> 2) * view.strides.x + (x & 3) * view.width_stride;
}

// Of a position's first channel.
int pixel_offset(View view, ivec4 at) {
    return at.w * view.strides.w + at.y * view.strides.y + width_offset(view, at.x);
}

// Pixels are counted through all rows and images of the target.
ivec4 pixel_position(int pixel) {
    int row = take(pixel, row_length);
    int n = take(row, image_rows);
    return ivec4(pixel, row, 0, n);
}

bool in_image(ivec2 at) {
    return uint(at.x) < uint(source.sizes.x) && uint(at.y) < uint(source.sizes.y);
}

#endif
