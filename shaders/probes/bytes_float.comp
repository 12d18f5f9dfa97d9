#version 450
#extension GL_GOOGLE_include_directive : require
// A word's four bytes as floats: signed, and then unsigned.
#ifndef FORM_PLAIN
#extension GL_EXT_shader_explicit_arithmetic_types : require
#endif
#include "probes/probe.glsl"

#include "probes/plain.glsl"

void run(uint item) {
    uint bytes = word(item, 0);
#ifdef FORM_PLAIN
    ivec4 as_signed = plain_signed_bytes(bytes);
    uvec4 as_unsigned = plain_unsigned_bytes(bytes);
    for (int lane = 0; lane < 4; lane++) {
        put(item, lane, float_bits_of_int(as_signed[lane]));
        put(item, 4 + lane, float_bits(false, as_unsigned[lane], 0));
    }
#else
#ifdef FORM_F16
    vec4 as_signed = vec4(f16vec4(unpack8(int(bytes))));
    vec4 as_unsigned = vec4(f16vec4(unpack8(bytes)));
#else
    vec4 as_signed = vec4(unpack8(int(bytes)));
    vec4 as_unsigned = vec4(unpack8(bytes));
#endif
    put_four(item, 0, floatBitsToUint(as_signed));
    put_four(item, 4, floatBitsToUint(as_unsigned));
#endif
}
