#version 450
#extension GL_GOOGLE_include_directive : require
// The low word of a * b + c, and the high word of the unsigned a * b.
#include "probes/probe.glsl"

void run(uint item) {
    uint a = word(item, 0);
    uint b = word(item, 1);
    uint high = 0;
    uint low = 0;
#ifdef FORM_DIRECT
    umulExtended(a, b, high, low);
    put(item, 0, uint(int(a) * int(b) + int(word(item, 2))));
#else
    for (int bit = 31; bit >= 0; bit--) {
        uint addend = (b >> bit & 1u) != 0 ? a : 0;
        high = high << 1 | low >> 31;
        low = (low << 1) + addend;
        high += uint(low < addend);
    }
    put(item, 0, low + word(item, 2));
#endif
    put(item, 1, high);
}
