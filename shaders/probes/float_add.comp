#version 450
#extension GL_GOOGLE_include_directive : require
// The sum of two floats that use all 24 bits, and whose exponents differ by 6 at most.
#include "probes/probe.glsl"

#include "probes/plain.glsl"

int aligned(uint bits, int exponent) {
    int magnitude = int(mantissa_of(bits) << (exponent_of(bits) - exponent));
    return bits >> 31 != 0 ? -magnitude : magnitude;
}

void run(uint item) {
#ifdef FORM_DIRECT
    put_float(item, 0, float_word(item, 0) + float_word(item, 1));
#else
    int exponent = smaller(exponent_of(word(item, 0)), exponent_of(word(item, 1)));
    int sum = aligned(word(item, 0), exponent) + aligned(word(item, 1), exponent);
    put(item, 0, float_bits(sum < 0, uint(sum < 0 ? -sum : sum), exponent));
#endif
}
