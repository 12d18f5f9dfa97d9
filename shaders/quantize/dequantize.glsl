#include "include/dispatch.glsl"
#include "include/source.glsl"

vec4 dequantize(ivec4 values) {
    return vec4(values - source.zero_point) * source.scale;
}
