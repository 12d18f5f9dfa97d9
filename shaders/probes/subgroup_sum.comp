#version 450
#extension GL_GOOGLE_include_directive : require
// The sum of the workgroup's words, less the item's own: the same at any subgroup size.
#ifdef FORM_ADD
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_memory_scope_semantics : require
#endif
#define WHOLE_GROUPS
#include "probes/probe.glsl"

#ifdef FORM_ADD
shared uint total;
#endif

void run(uint item) {
    uint own = word(item_in_group(gl_LocalInvocationIndex), 0);
#ifdef FORM_ADD
    if (gl_LocalInvocationIndex == 0) {
        total = 0;
    }
    barrier();
    uint part = subgroupAdd(own);
    if (subgroupElect()) {
        atomicAdd(total, part, gl_ScopeWorkgroup, gl_StorageSemanticsNone, gl_SemanticsRelaxed);
    }
    barrier();
#else
    uint total = 0;
    for (uint invocation = 0; invocation < GROUP_SIZE; invocation++) {
        total += word(item_in_group(invocation), 0);
    }
#endif
    if (item < push.items) {
        put(item, 0, total - own);
    }
}
