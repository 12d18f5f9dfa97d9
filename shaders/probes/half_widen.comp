#version 450
#extension GL_GOOGLE_include_directive : require
// Two normal fp16 values, widened to fp32.
#ifdef FORM_F16
#extension GL_EXT_shader_explicit_arithmetic_types : require
#endif
#include "probes/probe.glsl"

void run(uint item) {
#if defined(FORM_UNPACK)
    uvec2 wide = floatBitsToUint(unpackHalf2x16(word(item, 0)));
#elif defined(FORM_F16)
    uvec2 wide = floatBitsToUint(vec2(unpackFloat2x16(word(item, 0))));
#else
    uvec2 halves = uvec2(word(item, 0)) >> uvec2(0, 16);
    uvec2 wide = (halves & 0x8000u) << 16 | ((halves & 0x7fffu) << 13) + (112u << 23);
#endif
    put(item, 0, wide.x);
    put(item, 1, wide.y);
}
