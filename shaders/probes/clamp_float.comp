#version 450
#extension GL_GOOGLE_include_directive : require
// min, max and clamp of a float and two bounds in either order.
#include "probes/probe.glsl"

// Turns a float's bits into an integer of the same order, and back.
ivec3 flip(ivec3 bits) {
    return bits ^ (bits >> 31 & 0x7fffffff);
}

void run(uint item) {
    ivec3 bits = ivec3(word(item, 0), word(item, 1), word(item, 2));
#ifdef FORM_BUILTIN
    vec3 v = intBitsToFloat(bits);
    ivec3 results = floatBitsToInt(
        vec3(min(v.x, v.y), max(v.x, v.y), clamp(v.x, min(v.y, v.z), max(v.y, v.z))));
#else
    ivec3 v = flip(bits);
    int clamped = smaller(larger(v.x, smaller(v.y, v.z)), larger(v.y, v.z));
    ivec3 results = flip(ivec3(smaller(v.x, v.y), larger(v.x, v.y), clamped));
#endif
    for (int i = 0; i < 3; i++) {
        put(item, i, uint(results[i]));
    }
}
