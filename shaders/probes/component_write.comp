#version 450
#extension GL_GOOGLE_include_directive : require
// Four words, of which one is replaced by a fifth. The form names what chooses the component, and
// where the vector lies.
#ifndef FORM_PLAIN
#define UNIFORM_BUFFER
#endif
#include "probes/probe.glsl"

layout(constant_id = 3) const uint VARIANT = 0;

#if defined(FORM_CONSTANT_LOCAL) || defined(FORM_CONSTANT_STORAGE)
#define COMPONENT VARIANT
#else
#define COMPONENT uniforms.variant
#endif

#if defined(FORM_CONSTANT_STORAGE) || defined(FORM_UNIFORM_STORAGE)
#define IN_STORAGE
layout(binding = 1) buffer OutputVectors {
    uvec4 output_vectors[];
};
#endif

void run(uint item) {
#if defined(IN_STORAGE)
    output_vectors[item] = four_words(item, 0);
    output_vectors[item][COMPONENT] = word(item, 4);
#elif defined(FORM_PLAIN)
    for (uint index = 0; index < 4; index++) {
        put(item, index, word(item, index == push.variant ? 4 : index));
    }
#else
    uvec4 vector = four_words(item, 0);
    vector[COMPONENT] = word(item, 4);
    put_four(item, 0, vector);
#endif
}
