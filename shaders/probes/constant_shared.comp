#version 450
#extension GL_GOOGLE_include_directive : require
// The sum of some words of the opposite invocation in the workgroup, through a shared array whose
// length is a choice between specialization constants.
#define WHOLE_GROUPS
#include "probes/probe.glsl"

layout(constant_id = 3) const uint VARIANT = 1;

#ifdef FORM_SELECT
shared uint tile[VARIANT > 1 ? GROUP_SIZE *VARIANT : GROUP_SIZE];
#endif

void run(uint item) {
    uint own = gl_LocalInvocationIndex;
    uint opposite = GROUP_SIZE - 1 - own;
    uint sum = 0;
#ifdef FORM_SELECT
    for (uint i = 0; i < push.variant; i++) {
        tile[i * GROUP_SIZE + own] = word(item_in_group(own), i);
    }
    barrier();
    for (uint i = 0; i < push.variant; i++) {
        sum += tile[i * GROUP_SIZE + opposite];
    }
#else
    for (uint i = 0; i < push.variant; i++) {
        sum += word(item_in_group(opposite), i);
    }
#endif
    if (item < push.items) {
        put(item, 0, sum);
    }
}
