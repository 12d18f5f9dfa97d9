#version 450
#extension GL_GOOGLE_include_directive : require
// A word as a float: signed, and then unsigned.
#include "probes/probe.glsl"

#include "probes/plain.glsl"

void run(uint item) {
    uint value = word(item, 0);
#ifdef FORM_CONVERT
    put_float(item, 0, float(int(value)));
    put_float(item, 1, float(value));
#else
    put(item, 0, float_bits_of_int(int(value)));
    put(item, 1, float_bits(false, value, 0));
#endif
}
