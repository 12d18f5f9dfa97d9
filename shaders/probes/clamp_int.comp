#version 450
#extension GL_GOOGLE_include_directive : require
// min, max and clamp of x and two bounds in either order: signed, and then unsigned.
#include "probes/probe.glsl"

// The smaller and the larger, from the borrow of a subtraction.
uvec2 sorted(uint a, uint b) {
    uint borrow = (~b & a | ~(b ^ a) & b - a) >> 31;
    return uvec2(a, b) ^ ((a ^ b) & (0u - borrow));
}

uvec3 results(uvec3 words) {
    uvec2 bounds = sorted(words.y, words.z);
    return uvec3(sorted(words.x, words.y), sorted(sorted(words.x, bounds.x).y, bounds.y).x);
}

void run(uint item) {
    uvec3 u = uvec3(word(item, 0), word(item, 1), word(item, 2));
#ifdef FORM_BUILTIN
    ivec3 s = ivec3(u);
    uvec3 as_signed = uvec3(min(s.x, s.y), max(s.x, s.y), clamp(s.x, min(s.y, s.z), max(s.y, s.z)));
    uvec3 as_unsigned =
        uvec3(min(u.x, u.y), max(u.x, u.y), clamp(u.x, min(u.y, u.z), max(u.y, u.z)));
#else
    uvec3 as_signed = results(u ^ 0x80000000u) ^ 0x80000000u;
    uvec3 as_unsigned = results(u);
#endif
    for (int i = 0; i < 3; i++) {
        put(item, i, as_signed[i]);
        put(item, 3 + i, as_unsigned[i]);
    }
}
