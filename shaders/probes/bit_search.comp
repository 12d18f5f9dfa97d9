#version 450
#extension GL_GOOGLE_include_directive : require
// A word's highest bit, unsigned and then signed; its lowest bit; its count of bits; its reverse.
#include "probes/probe.glsl"

void run(uint item) {
    uint value = word(item, 0);
#ifdef FORM_BUILTIN
    ivec4 found = ivec4(findMSB(value), findMSB(int(value)), findLSB(value), bitCount(value));
    uint reversed = bitfieldReverse(value);
#else
    ivec4 found = ivec4(-1, -1, -1, 0);
    uint reversed = 0;
    // A bound that the compiler cannot know, so that it cannot put the instructions back.
    for (uint place = 0; place < 32 + push.pass; place++) {
        uint bit = value >> place & 1u;
        found.x = bit == 1 ? int(place) : found.x;
        found.y = bit != value >> 31 ? int(place) : found.y;
        found.z = bit == 1 && found.w == 0 ? int(place) : found.z;
        found.w += int(bit);
        reversed = reversed << 1 | bit;
    }
#endif
    put_four(item, 0, uvec4(found));
    put(item, 4, reversed);
}
