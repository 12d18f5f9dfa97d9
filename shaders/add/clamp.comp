#version 450
#extension GL_GOOGLE_include_directive : require

// source + alpha * other in int8 or uint8, within any bounds, one word a thread. `other` is
// broadcast along each axis on which its size is 1.

#include "include/dispatch.glsl"
#include "include/source.glsl"
#include "include/target.glsl"

layout(constant_id = 5) const int OTHER_LAYOUT = LAYOUT_4C;

layout(push_constant) uniform Push {
    float alpha;
    int value_mask; // 0xFF for uint8, and all bits for int8
    ivec2 bounds;
};

layout(binding = 3, std430) readonly buffer Other {
    int other_words[];
};

void main() {
    uint word = thread_index();
    ivec4 at = position_of(TARGET_LAYOUT, target, word);
    if (!contains(target, at)) {
        return;
    }
    bool along_channels = packs_channels(TARGET_LAYOUT);
    ivec4 indices = lane_indices(OTHER_LAYOUT, other, min(at, other.sizes - 1), along_channels);
    ivec4 a = (source_lanes(at, along_channels) & value_mask) - source.zero_point;
    ivec4 b = (BYTES_AT(other_words, indices) & value_mask) - other.zero_point;
    vec4 sum = vec4(a) * source.scale + alpha * (vec4(b) * other.scale);
    vec2 steps = vec2(bounds - target.zero_point);
    vec4 bounded = clamp(sum * target.inverse_scale, steps.x, steps.y);
    target_words[word] = pack_bytes(ivec4(roundEven(bounded)) + target.zero_point);
}
