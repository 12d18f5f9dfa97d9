#version 450
#extension GL_GOOGLE_include_directive : require
// The word of the opposite invocation. On its way, four neighbours each store one component of the
// same vector, which is no race: each component is a memory location of its own.
#define WHOLE_GROUPS
#include "probes/probe.glsl"

#if defined(FORM_STORAGE)
layout(binding = 1) buffer OutputVectors {
    uvec4 output_vectors[];
};
#elif defined(FORM_SHARED)
shared uvec4 vectors[(GROUP_SIZE + 3) / 4];
#endif

void run(uint item) {
    uint own = gl_LocalInvocationIndex;
    uint opposite = GROUP_SIZE - 1 - own;
#ifdef FORM_SHARED
    vectors[own / 4][own % 4] = word(item_in_group(own), 0);
    barrier();
    uint result = vectors[opposite / 4][opposite % 4];
#else
    uint result = word(item_in_group(opposite), 0);
#endif
    if (item < push.items) {
#ifdef FORM_STORAGE
        output_vectors[item / 4][item % 4] = result;
#else
        put(item, 0, result);
#endif
    }
}
