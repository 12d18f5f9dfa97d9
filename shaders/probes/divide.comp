#version 450
#extension GL_GOOGLE_include_directive : require
// The quotient and the remainder of two positive numbers, as an index is taken apart.
#include "probes/probe.glsl"

void run(uint item) {
    uint a = word(item, 0);
    uint b = word(item, 1);
#if defined(FORM_UNSIGNED)
    uint quotient = a / b;
    uint remainder = a % b;
#elif defined(FORM_SIGNED)
    uint quotient = uint(int(a) / int(b));
    uint remainder = uint(int(a) % int(b));
#else
    uint quotient = 0;
    uint remainder = 0;
    for (int bit = 30; bit >= 0; bit--) {
        remainder = remainder << 1 | (a >> bit & 1u);
        if (remainder >= b) {
            remainder -= b;
            quotient |= 1u << bit;
        }
    }
#endif
    put(item, 0, quotient);
    put(item, 1, remainder);
}
