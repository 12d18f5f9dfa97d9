#version 450
#extension GL_GOOGLE_include_directive : require

// A packed layout to 4w4c columns, one block of 4 widths by 4 steps of K a thread. A tap outside
// the image, and a step that only rounds a group's K up, holds the source's zero point.

#include "include/dispatch.glsl"
#include "include/source.glsl"

layout(push_constant) uniform Push {
    int group_inputs;
    int group_depth; // K, rounded up to 4
    bool window_innermost;
    int first_row; // rows run through all images; the target's buffer starts at this one
    int end_row;
};

layout(binding = 1, std430) writeonly buffer Target {
    ivec4 target_blocks[];
};

int value_at(ivec4 at, bool is_product) {
    return is_product && contains(source, at) ? source_element(at) : source.zero_point;
}

void main() {
    uint block = thread_index();
    uint rest = block;
    int row = first_row + take(rest, target.strides.y >> 2);
    int first_x = take(rest, target.strides.x >> 2) * 4;
    rest *= 4;
    int group = take(rest, group_depth);
    if (row >= end_row) {
        return;
    }

    int taps = window.taps.x * window.taps.y;
    ivec4 k = int(rest) + ivec4(0, 1, 2, 3);
    bvec4 is_product = lessThan(k, ivec4(taps * group_inputs));
    int inner_length = window_innermost ? taps : group_inputs;
    ivec4 outer = k / inner_length;
    ivec4 inner = k - outer * inner_length;
    ivec4 tap = window_innermost ? inner : outer;
    ivec4 c = group * group_inputs + (window_innermost ? outer : inner);
    ivec4 tap_y = tap / window.taps.x;
    ivec4 tap_x = tap - tap_y * window.taps.x;

    int n = row / target.sizes.y;
    ivec2 corner = ivec2(first_x, row - n * target.sizes.y) * window.stride - window.pad;
    ivec4 x = corner.x + tap_x * window.dilation.x;
    ivec4 y = corner.y + tap_y * window.dilation.y;
    bool whole_words =
        packs_channels(SOURCE_LAYOUT) && !window_innermost && (group_inputs & 3) == 0;

    ivec4 words;
    for (int i = 0; i < 4; i++, x += window.stride.x) {
        ivec4 first = ivec4(x.x, y.x, c.x, n);
        if (whole_words) {
            words[i] = contains(source, first)
                           ? source_words[word_index(SOURCE_LAYOUT, source, first)]
                           : repeat_byte(source.zero_point);
        } else {
            words[i] = pack_bytes(ivec4(value_at(first, is_product.x),
                                        value_at(ivec4(x.y, y.y, c.y, n), is_product.y),
                                        value_at(ivec4(x.z, y.z, c.z, n), is_product.z),
                                        value_at(ivec4(x.w, y.w, c.w, n), is_product.w)));
        }
    }
    target_blocks[block] = words;
}
