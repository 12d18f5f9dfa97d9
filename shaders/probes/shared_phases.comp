#version 450
#extension GL_GOOGLE_include_directive : require
// Each invocation mixes its word with the opposite one's, and then takes the next one's mixture.
#define WHOLE_GROUPS
#include "probes/probe.glsl"

#ifdef FORM_REUSE
shared uint tile[GROUP_SIZE];
#endif

void run(uint item) {
    uint own = gl_LocalInvocationIndex;
    uint next = (own + 1) % GROUP_SIZE;
#ifdef FORM_REUSE
    uint mixture = word(item_in_group(own), 0);
    tile[own] = mixture;
    barrier();
    mixture += 3 * tile[GROUP_SIZE - 1 - own];
    barrier();
    tile[own] = mixture;
    barrier();
    uint result = tile[next];
#else
    uint result = word(item_in_group(next), 0) + 3 * word(item_in_group(GROUP_SIZE - 1 - next), 0);
#endif
    if (item < push.items) {
        put(item, 0, result);
    }
}
