#version 450
#extension GL_GOOGLE_include_directive : require
// The words in reverse order. With many items, the product in an index passes 2^16 and 2^24.
#include "probes/probe.glsl"

void run(uint item) {
    uint source = push.items - 1 - item;
#ifdef FORM_PRODUCT
    outputs[item] = inputs[source * push.input_words];
#else
    outputs[item] = inputs[source];
#endif
}
