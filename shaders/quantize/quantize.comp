#version 450
#extension GL_GOOGLE_include_directive : require

// Floats to a packed layout, one word a thread: from a 3D image with FROM_IMAGE, or else from a
// buffer in a plain layout.

#include "include/bytes.glsl"
#include "include/dispatch.glsl"
#include "include/quantize.glsl"
#include "include/target.glsl"
#include "include/tensor.glsl"

#ifdef FROM_IMAGE
layout(binding = 2) uniform highp sampler3D source_image;

vec4 texel_of(ivec4 at) {
    int slices = (source.sizes.z + 3) >> 2;
    int x = min(at.x, source.sizes.x - 1);
    return texelFetch(source_image, ivec3(x, at.y, at.w * slices + (at.z >> 2)), 0);
}

vec4 load_lanes(ivec4 at, bool along_channels) {
    if (along_channels) {
        // A padding lane may hold a NaN, which must not reach the conversion to int.
        bvec4 is_element = lessThan(at.z + ivec4(0, 1, 2, 3), source.sizes.zzzz);
        return mix(vec4(0.0), texel_of(at), is_element);
    }
    vec4 values;
    for (int i = 0; i < 4; i++) {
        values[i] = texel_of(at + ivec4(i, 0, 0, 0))[at.z & 3];
    }
    return values;
}
#else
layout(constant_id = 5) const bool IS_HALF = false;

layout(binding = 2, std430) readonly buffer Source {
    uint source_words[];
};

float load_float(int index) {
    if (IS_HALF) {
        vec2 pair = unpackHalf2x16(source_words[index >> 1]);
        return (index & 1) == 0 ? pair.x : pair.y;
    }
    return uintBitsToFloat(source_words[index]);
}

vec4 load_lanes(ivec4 at, bool along_channels) {
    // Both plain layouts are addressed by their strides alone.
    ivec4 indices = lane_indices(LAYOUT_NCHW, source, at, along_channels);
    return vec4(load_float(indices.x), load_float(indices.y), load_float(indices.z),
                load_float(indices.w));
}
#endif

void main() {
    uint word = thread_index();
    ivec4 at = position_of(TARGET_LAYOUT, target, word);
    if (contains(target, at)) {
        vec4 values = load_lanes(at, packs_channels(TARGET_LAYOUT));
        target_words[word] = pack_bytes(quantize(values * target.inverse_scale, target.zero_point));
    }
}
