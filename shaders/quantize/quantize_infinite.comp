#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_spirv_intrinsics : require

// Floats, which may be infinite, from a buffer in a plain layout to a packed layout.

// SignedZeroInfNanPreserve, for 32 bits.
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4466], 4461, 32);

#include "include/bytes.glsl"
#include "include/dispatch.glsl"
#include "include/quantize.glsl"
#include "include/target.glsl"
#include "include/tensor.glsl"

layout(binding = 2, std430) readonly buffer Source {
    float source_values[];
};

// That mode binds loads and products, but not clamp(). So the magnitude is cut down as an integer.
float finite_steps(int index) {
    uint bits = floatBitsToUint(source_values[index] * target.inverse_scale);
    uint magnitude = min(bits & 0x7fffffffu, floatBitsToUint(256.0));
    return uintBitsToFloat(bits & 0x80000000u | magnitude);
}

void main() {
    uint word = thread_index();
    ivec4 at = position_of(TARGET_LAYOUT, target, word);
    if (contains(target, at)) {
        ivec4 indices = lane_indices(LAYOUT_NCHW, source, at, packs_channels(TARGET_LAYOUT));
        vec4 steps = vec4(finite_steps(indices.x), finite_steps(indices.y), finite_steps(indices.z),
                          finite_steps(indices.w));
        target_words[word] = pack_bytes(quantize(steps, target.zero_point));
    }
}
