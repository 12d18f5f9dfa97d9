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
    uint high;
    uint low;
    umulExtended(mantissa_of(a) << 8, mantissa_of(b) << 8, high, low);
    put(item, 0, float_bits((a ^ b) >> 31 != 0, high, exponent_of(a) + exponent_of(b) + 16));
#endif
}
