#version 450
#extension GL_GOOGLE_include_directive : require

// A packed layout to floats in a plain layout, one word a thread: one fp32 or two fp16.

#include "include/target.glsl"
#include "quantize/dequantize.glsl"

layout(constant_id = 5) const bool IS_HALF = false;

void main() {
    uint word = thread_index();
    uint first = IS_HALF ? word * 2 : word;
    uint count = uint(target.sizes.w * target.strides.w);
    if (first >= count) {
        return;
    }
    ivec4 values = ivec4(source_element(position_of(TARGET_LAYOUT, target, first)));
    if (IS_HALF && first + 1 < count) {
        values.y = source_element(position_of(TARGET_LAYOUT, target, first + 1));
    }
    vec4 reals = dequantize(values);
    target_words[word] = IS_HALF ? int(packHalf2x16(reals.xy)) : floatBitsToInt(reals.x);
}
