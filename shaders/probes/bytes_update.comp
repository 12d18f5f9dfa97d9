#version 450
#extension GL_GOOGLE_include_directive : require
// A word is stored as bytes, and then each is updated in place: byte k gains byte k of the
// invocation that is k + 1 places before. The word's own invocation adds them, or those neighbours.
#ifndef FORM_PLAIN
#extension GL_EXT_shader_8bit_storage : require
#endif
#ifdef FORM_NEIGHBOURS
#extension GL_KHR_memory_scope_semantics : require
#endif
#define WHOLE_GROUPS
#include "probes/probe.glsl"

#ifndef FORM_PLAIN
layout(binding = 1) coherent buffer OutputBytes {
    uint8_t output_bytes[];
};
#endif

uint byte_of(uint invocation, uint lane) {
    return word(item_in_group(invocation), 0) >> 8 * lane & 0xffu;
}

uint before(uint invocation, uint lane) {
    return (invocation + 4 * GROUP_SIZE - lane - 1) % GROUP_SIZE;
}

void run(uint item) {
    uint own = gl_LocalInvocationIndex;
#ifdef FORM_PLAIN
    uint result = 0;
    for (uint lane = 0; lane < 4; lane++) {
        result |= (byte_of(own, lane) + byte_of(before(own, lane), lane) & 0xffu) << 8 * lane;
    }
    if (item < push.items) {
        put(item, 0, result);
    }
#else
    for (uint lane = 0; lane < 4 && item < push.items; lane++) {
        output_bytes[4 * item + lane] = uint8_t(byte_of(own, lane));
    }
#ifdef FORM_NEIGHBOURS
    memoryBarrier(gl_ScopeWorkgroup, gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease);
    barrier();
#endif
    for (uint lane = 0; lane < 4; lane++) {
#ifdef FORM_NEIGHBOURS
        uint target = item - own + (own + lane + 1) % GROUP_SIZE;
        uint addend = byte_of(own, lane);
#else
        uint target = item;
        uint addend = byte_of(before(own, lane), lane);
#endif
        if (target < push.items) {
            uint place = 4 * target + lane;
            output_bytes[place] = uint8_t(uint(output_bytes[place]) + addend);
        }
    }
#endif
}
