#version 450
#extension GL_GOOGLE_include_directive : require
// A long loop: a generator's state after many steps, and the count of the steps that were made.
#include "probes/probe.glsl"

uvec2 advance(uvec2 state, uint steps) {
    for (uint step = 0; step < steps; step++) {
        state.x = (state.x ^ state.x >> 15) * 1664525u + 1013904223u;
        state.y++;
    }
    return state;
}

void run(uint item) {
    uvec2 state = uvec2(word(item, 0), 0);
#if defined(FORM_SINGLE)
    state = advance(state, push.steps);
#elif defined(FORM_NESTED)
    for (uint done = 0; done < push.steps; done += 256) {
        state = advance(state, min(256u, push.steps - done));
    }
#elif defined(FORM_SERIAL)
    uint third = push.steps / 3;
    state = advance(advance(advance(state, third), third), push.steps - 2 * third);
#else
    // Each dispatch makes a few of the steps, from where the one before it stopped.
    if (push.pass > 0) {
        state = uvec2(outputs[2 * item], outputs[2 * item + 1]);
    }
    state = advance(state, push.steps);
#endif
    put(item, 0, state.x);
    put(item, 1, state.y);
}
