#version 450
#extension GL_GOOGLE_include_directive : require
// The eight words of the opposite invocation in the workgroup, as a struct in shared memory.
#define WHOLE_GROUPS
#include "probes/probe.glsl"

struct Block {
    uvec4 vector;
    uint words[3];
    uint last;
};

#ifdef FORM_BARRIER
shared Block blocks[GROUP_SIZE];
#endif

void run(uint item) {
    uint own = gl_LocalInvocationIndex;
    uint opposite = GROUP_SIZE - 1 - own;
#ifdef FORM_BARRIER
    uvec4 rest = four_words(item_in_group(own), 4);
    blocks[own] = Block(four_words(item_in_group(own), 0), uint[](rest.x, rest.y, rest.z), rest.w);
    barrier();
    Block block = blocks[opposite];
    uvec4 first = block.vector;
    uvec4 second = uvec4(block.words[0], block.words[1], block.words[2], block.last);
#else
    uvec4 first = four_words(item_in_group(opposite), 0);
    uvec4 second = four_words(item_in_group(opposite), 4);
#endif
    if (item < push.items) {
        put_four(item, 0, first);
        put_four(item, 4, second);
    }
}
