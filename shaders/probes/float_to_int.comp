#version 450
#extension GL_GOOGLE_include_directive : require
// A float of any size, clamped to 2^30 either way and truncated.
#include "probes/probe.glsl"

#include "probes/plain.glsl"

void run(uint item) {
#ifdef FORM_CONVERT
    put(item, 0, uint(int(clamp(float_word(item, 0), -1073741824.0, 1073741824.0))));
#else
    uint bits = word(item, 0);
    int exponent = exponent_of(bits);
    uint magnitude = 1u << 30;
    if (exponent < 0) {
        magnitude = mantissa_of(bits) >> smaller(-exponent, 31);
    } else if (exponent < 7) {
        magnitude = mantissa_of(bits) << exponent;
    }
    put(item, 0, bits >> 31 != 0 ? 0u - magnitude : magnitude);
#endif
}
