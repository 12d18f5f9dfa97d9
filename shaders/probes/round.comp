#version 450
#extension GL_GOOGLE_include_directive : require
// The nearest integer, with ties to even, of a float from 1/4 to 2^30 in size.
#include "probes/probe.glsl"

#include "probes/plain.glsl"

void run(uint item) {
#ifdef FORM_EVEN
    put(item, 0, uint(int(roundEven(float_word(item, 0)))));
#else
    uint bits = word(item, 0);
    int exponent = exponent_of(bits);
    uint magnitude = mantissa_of(bits);
    if (exponent >= 0) {
        magnitude <<= exponent;
    } else {
        uint is_odd = magnitude >> -exponent & 1u;
        magnitude = (magnitude + (1u << (-exponent - 1)) - 1 + is_odd) >> -exponent;
    }
    put(item, 0, bits >> 31 != 0 ? 0u - magnitude : magnitude);
#endif
}
