#version 450
#extension GL_GOOGLE_include_directive : require
// Result i is the word of the item at the other end, times 2i + 3. Even passes write the products
// into one scratch buffer, and odd passes read them.
#include "probes/probe.glsl"

#ifdef FORM_REWRITE
layout(binding = 2) buffer Scratch {
    uint scratch[];
};
#endif

void run(uint item) {
    uint source = push.items - 1 - item;
#ifdef FORM_REWRITE
    uint step = push.pass / 2;
    if (push.pass % 2 == 0) {
        scratch[item] = word(item, 0) * (2 * step + 3);
    } else {
        put(item, step, scratch[source]);
    }
#else
    for (uint step = 0; step < push.steps; step++) {
        put(item, step, word(source, 0) * (2 * step + 3));
    }
#endif
}
