#version 450
#extension GL_GOOGLE_include_directive : require

// A packed layout to NCHW bytes, one word a thread. A word may span rows, channels and images.

#include "include/dispatch.glsl"
#include "include/source.glsl"
#include "include/target.glsl"

int value_of(uint element) {
    ivec4 at = position_of(LAYOUT_NCHW, target, element);
    return at.w < target.sizes.w ? source_element(at) : 0;
}

void main() {
    uint word = thread_index();
    uint first = word * 4;
    if (first >= uint(target.sizes.w * target.strides.w)) {
        return;
    }
    target_words[word] = pack_bytes(
        ivec4(value_of(first), value_of(first + 1), value_of(first + 2), value_of(first + 3)));
}
