#version 450
#extension GL_GOOGLE_include_directive : require
// Two fp32 values within fp16's normal range, narrowed. Each result is the 16 bits.
#ifdef FORM_F16
#extension GL_EXT_shader_explicit_arithmetic_types : require
#endif
#include "probes/probe.glsl"

void run(uint item) {
    uvec2 wide = uvec2(word(item, 0), word(item, 1));
#if defined(FORM_PACK)
    uint halves = packHalf2x16(uintBitsToFloat(wide));
#elif defined(FORM_F16)
    uint halves = packFloat2x16(f16vec2(uintBitsToFloat(wide)));
#else
    uvec2 narrow = wide >> 16 & 0x8000u | ((wide & 0x7fffffffu) - (112u << 23)) >> 13;
    uint halves = narrow.x | narrow.y << 16;
#endif
    put(item, 0, halves & 0xffffu);
    put(item, 1, halves >> 16);
}
