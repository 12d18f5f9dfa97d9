#version 450
#extension GL_GOOGLE_include_directive : require
// Sums over a tile of 4 x 4 words, of which the first word says how many count. Full tiles take a
// copy of the loop that checks nothing, and neighbours take different copies.
#include "probes/probe.glsl"

void run(uint item) {
    uint count = word(item, 0);
    uvec4 sums = uvec4(count);
#ifdef FORM_DIVERGENT
    if (count == 16) {
        for (uint row = 0; row < 4; row++) {
            sums = sums * 3 + four_words(item, 1 + 4 * row);
        }
    } else {
        for (uint row = 0; row < 4; row++) {
            sums *= 3;
            for (uint lane = 0; lane < 4; lane++) {
                if (4 * row + lane < count) {
                    sums[lane] += word(item, 1 + 4 * row + lane);
                }
            }
        }
    }
#else
    for (uint row = 0; row < 4; row++) {
        uvec4 counts = uvec4(lessThan(4 * row + uvec4(0, 1, 2, 3), uvec4(count)));
        sums = sums * 3 + counts * four_words(item, 1 + 4 * row);
    }
#endif
    put_four(item, 0, sums);
}
