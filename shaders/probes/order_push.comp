#version 450
#extension GL_GOOGLE_include_directive : require
// Result i is the word times 2i + 3, from a dispatch of its own that only `pass` tells apart.
#include "probes/probe.glsl"

void run(uint item) {
#ifdef FORM_DISPATCHES
    put(item, push.pass, word(item, 0) * (2 * push.pass + 3));
#else
    for (uint step = 0; step < push.steps; step++) {
        put(item, step, word(item, 0) * (2 * step + 3));
    }
#endif
}
