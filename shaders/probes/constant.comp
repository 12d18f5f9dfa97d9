#version 450
#extension GL_GOOGLE_include_directive : require
// Four polynomials in the length, over that many words from the last to the first. Each form takes
// the length from a specialization constant in one place, and from a push constant in the others.
#include "probes/probe.glsl"

layout(constant_id = 3) const uint VARIANT = 1;

void run(uint item) {
#if defined(FORM_COUNT)
    const uint count = VARIANT;
#elif defined(FORM_EXPRESSION)
    const uint count = (VARIANT * 4 + 3) / 4 + (VARIANT << 3) % 8;
#else
    uint count = push.variant;
#endif
#ifdef FORM_SPLAT
    const uvec4 factor = uvec4(VARIANT);
#else
    uvec4 factor = uvec4(push.variant);
#endif
#ifdef FORM_ARRAY
    uint words[VARIANT];
    for (uint i = 0; i < count; i++) {
        words[i] = word(item, i);
    }
#define WORD(index) words[index]
#else
#define WORD(index) word(item, index)
#endif
    uvec4 sums = uvec4(1, 2, 3, 4);
    for (uint i = 0; i < count; i++) {
        sums = sums * factor + WORD(count - 1 - i);
    }
    put_four(item, 0, sums);
}
