#version 450
#extension GL_GOOGLE_include_directive : require
// One component of the first item's four words, plus the same component of the item's own. The
// form names what chooses the component, and where the vector lies.
#ifndef FORM_PLAIN
#define UNIFORM_BUFFER
#endif
#include "probes/probe.glsl"

layout(constant_id = 3) const uint VARIANT = 0;

#if defined(FORM_CONSTANT_BUFFER) || defined(FORM_CONSTANT_PUSH) || defined(FORM_CONSTANT_LOCAL)
#define COMPONENT VARIANT
#else
#define COMPONENT uniforms.variant
#endif

void run(uint item) {
#if defined(FORM_CONSTANT_BUFFER) || defined(FORM_UNIFORM_BUFFER)
    put(item, 0, uniforms.first_words[COMPONENT] + word(item, push.variant));
#elif defined(FORM_CONSTANT_PUSH) || defined(FORM_UNIFORM_PUSH)
    put(item, 0, push.first_words[COMPONENT] + word(item, push.variant));
#elif defined(FORM_CONSTANT_LOCAL) || defined(FORM_UNIFORM_LOCAL)
    uvec4 sums = four_words(0, 0) + four_words(item, 0);
    put(item, 0, sums[COMPONENT]);
#else
    put(item, 0, word(0, push.variant) + word(item, push.variant));
#endif
}
