#version 450
#extension GL_GOOGLE_include_directive : require
// A word added to the local size and to the invocation's place in its workgroup.
#ifdef FORM_PLAIN
#define LITERAL_SIZE
#elif defined(FORM_ONLY_X)
#define ONLY_X_SIZE
#endif
#include "probes/probe.glsl"

void run(uint item) {
#ifdef FORM_CONSTANT
    uvec4 shape = uvec4(gl_WorkGroupSize.xy, gl_LocalInvocationID.xy);
#elif defined(FORM_ONLY_X)
    uvec4 shape =
        uvec4(gl_WorkGroupSize.x / push.local_y, gl_WorkGroupSize.y * push.local_y,
              gl_LocalInvocationID.x % push.local_x, gl_LocalInvocationID.x / push.local_x);
#else
    uvec4 shape =
        uvec4(push.local_x, push.local_y, item % push.local_x, item / push.local_x % push.local_y);
#endif
    put_four(item, 0, shape + word(item, 0));
}
