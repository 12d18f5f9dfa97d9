#version 450
#extension GL_GOOGLE_include_directive : require

// source + alpha * other, each tensor in its own packed layout, one word a thread.

#include "include/dispatch.glsl"
#include "include/quantize.glsl"
#include "include/source.glsl"
#include "include/target.glsl"

layout(constant_id = 5) const int OTHER_LAYOUT = LAYOUT_4C;

layout(push_constant) uniform Push {
    float alpha;
};

layout(binding = 3, std430) readonly buffer Other {
    int other_words[];
};

ivec4 other_lanes(ivec4 at, bool along_channels) {
    if (packs_channels(OTHER_LAYOUT) == along_channels) {
        return unpack_bytes(other_words[word_index(OTHER_LAYOUT, other, at)]);
    }
    ivec4 indices = lane_indices(OTHER_LAYOUT, other, at, along_channels);
    return BYTES_AT(other_words, indices);
}

void main() {
    uint word = thread_index();
    ivec4 at = position_of(TARGET_LAYOUT, target, word);
    if (!contains(target, at)) {
        return;
    }
    bool along_channels = packs_channels(TARGET_LAYOUT);
    vec4 a = vec4(source_lanes(at, along_channels) - source.zero_point) * source.scale;
    vec4 b = vec4(other_lanes(at, along_channels) - other.zero_point) * other.scale;
    vec4 sum = a + alpha * b;
    target_words[word] = pack_bytes(quantize(sum * target.inverse_scale, target.zero_point));
}
