#version 450
#extension GL_GOOGLE_include_directive : require
// A workgroup whose first word is odd returns early, with each word's complement. The others go on
// to a barrier, behind which each invocation takes the opposite one's word.
#define WHOLE_GROUPS
#include "probes/probe.glsl"

#ifdef FORM_BARRIER
shared uint tile[GROUP_SIZE];
#endif

void finish(uint item, uint result) {
    if (item < push.items) {
        put(item, 0, result);
    }
}

void run(uint item) {
    uint own = gl_LocalInvocationIndex;
    uint value = word(item_in_group(own), 0);
    bool leaves = (word(item_in_group(0), 0) & 1u) == 1;
#ifdef FORM_BARRIER
    if (leaves) {
        finish(item, ~value);
        return;
    }
    tile[own] = value;
    barrier();
    finish(item, tile[GROUP_SIZE - 1 - own]);
#else
    finish(item, leaves ? ~value : word(item_in_group(GROUP_SIZE - 1 - own), 0));
#endif
}
