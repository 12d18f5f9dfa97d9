#version 450
#extension GL_GOOGLE_include_directive : require
// a * b + c, for integers of which the product and the sum fit 24 bits: exact, fused or not.
#include "probes/probe.glsl"

#include "probes/plain.glsl"

void run(uint item) {
    ivec3 values = ivec3(word(item, 0), word(item, 1), word(item, 2));
#ifdef FORM_BUILTIN
    put_float(item, 0, fma(float(values.x), float(values.y), float(values.z)));
#else
    put(item, 0, float_bits_of_int(values.x * values.y + values.z));
#endif
}
