#version 450
#extension GL_GOOGLE_include_directive : require

// NCHW bytes to a packed layout, one word a thread. Padding is written as 0.

#include "include/dispatch.glsl"
#include "include/source.glsl"
#include "include/target.glsl"

void main() {
    uint word = thread_index();
    ivec4 at = position_of(TARGET_LAYOUT, target, word);
    if (at.w >= target.sizes.w) {
        return;
    }
    ivec4 values = ivec4(0);
    if (contains(target, at)) {
        bool along_channels = packs_channels(TARGET_LAYOUT);
        int lanes = along_channels ? target.sizes.z - at.z : target.sizes.x - at.x;
        bvec4 is_element = lessThan(ivec4(0, 1, 2, 3), ivec4(lanes));
        values = mix(ivec4(0), source_lanes(at, along_channels), is_element);
    }
    target_words[word] = pack_bytes(values);
}
