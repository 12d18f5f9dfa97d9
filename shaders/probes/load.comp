#version 450
#extension GL_GOOGLE_include_directive : require
// Items of four words in reverse order. Host-visible memory is the planner's doing.
#include "probes/probe.glsl"

#if defined(FORM_VECTOR) || defined(FORM_VECTOR_HOST)
layout(binding = 0) readonly buffer InputVectors {
    ivec4 input_vectors[];
};
#elif defined(FORM_SAMPLED_IMAGE)
layout(binding = 2) uniform isampler2D texels;
#elif defined(FORM_STORAGE_IMAGE)
layout(binding = 2, rgba32i) uniform readonly iimage2D texels;
#endif

void run(uint item) {
    uint source = push.items - 1 - item;
#if defined(FORM_VECTOR) || defined(FORM_VECTOR_HOST)
    put_four(item, 0, uvec4(input_vectors[source]));
#elif defined(FORM_SAMPLED_IMAGE)
    uint width = textureSize(texels, 0).x;
    put_four(item, 0, uvec4(texelFetch(texels, ivec2(source % width, source / width), 0)));
#elif defined(FORM_STORAGE_IMAGE)
    uint width = imageSize(texels).x;
    put_four(item, 0, uvec4(imageLoad(texels, ivec2(source % width, source / width))));
#else
    for (uint index = 0; index < push.input_words; index++) {
        put(item, index, word(source, index));
    }
#endif
}
