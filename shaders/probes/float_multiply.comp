#version 450
#extension GL_GOOGLE_include_directive : require
// The product of two floats that use all 24 bits.
#include "probes/probe.glsl"

#include "probes/plain.glsl"

void run(uint item) {
#ifdef FORM_DIRECT
    put_float(item, 0, float_word(item, 0) * float_word(item, 1));
#else
    uint a = word(item, 0);
    uint b = word(item, 1);
    // The top 32 bits of the mantissas' product, from halves of 12 bits.
    uvec2 x = uvec2(mantissa_of(a) >> 12, mantissa_of(a) & 0xfffu);
    uvec2 y = uvec2(mantissa_of(b) >> 12, mantissa_of(b) & 0xfffu);
    uint high = (x.x * y.x << 8) + (x.x * y.y + x.y * y.x + (x.y * y.y >> 12) >> 4);
    put(item, 0, float_bits((a ^ b) >> 31 != 0, high, exponent_of(a) + exponent_of(b) + 16));
#endif
}
