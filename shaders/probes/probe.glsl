// The frame around every probe: words in, words out, and one invocation for each item.
// A probe defines run(), and before it includes this file it may define:
//   WHOLE_GROUPS    run() is also called past the last item, so that it may use barrier()
//   OWN_MAIN        the probe shares out its work itself
//   UNIFORM_BUFFER  `uniforms` holds what `push` holds
//   LITERAL_SIZE    the local size is 64 whatever the case asks for
//   ONLY_X_SIZE     only x of the local size is specialized, to x times y of the case

#if defined(LITERAL_SIZE)
layout(local_size_x = 64) in;
#elif defined(ONLY_X_SIZE)
layout(local_size_x_id = 0) in;
#else
layout(local_size_x_id = 0, local_size_y_id = 1, local_size_z_id = 2) in;
#endif

#define GROUP_SIZE (gl_WorkGroupSize.x * gl_WorkGroupSize.y)

layout(binding = 0) readonly buffer Inputs {
    uint inputs[];
};
layout(binding = 1) buffer Outputs {
    uint outputs[];
};

// clang-format off
#define PARAMETERS                                                                                 \
    uvec4 first_words; uint items; uint input_words; uint output_words; uint steps; uint variant;  \
    uint local_x; uint local_y; uint pass;

layout(push_constant) uniform Push { PARAMETERS } push;
#ifdef UNIFORM_BUFFER
layout(binding = 2) uniform Uniforms { PARAMETERS } uniforms;
#endif
// clang-format on

uint word(uint item, uint index) {
    return inputs[item * push.input_words + index];
}

uvec4 four_words(uint item, uint first) {
    return uvec4(word(item, first), word(item, first + 1), word(item, first + 2),
                 word(item, first + 3));
}

float float_word(uint item, uint index) {
    return uintBitsToFloat(word(item, index));
}

void put(uint item, uint index, uint value) {
    outputs[item * push.output_words + index] = value;
}

void put_float(uint item, uint index, float value) {
    put(item, index, floatBitsToUint(value));
}

void put_four(uint item, uint first, uvec4 values) {
    put(item, first, values.x);
    put(item, first + 1, values.y);
    put(item, first + 2, values.z);
    put(item, first + 3, values.w);
}

// Not min() and max(): a twin uses no built-in function, since each is some probe's construct.
uint smaller(uint a, uint b) {
    return a < b ? a : b;
}

int smaller(int a, int b) {
    return a < b ? a : b;
}

int larger(int a, int b) {
    return a < b ? b : a;
}

// The item of one invocation of this workgroup. Those past the end stand in for the last.
uint item_in_group(uint invocation) {
    uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    return smaller(group * GROUP_SIZE + invocation, push.items - 1);
}

#ifndef OWN_MAIN
void run(uint item);

void main() {
    uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    uint item = group * GROUP_SIZE + gl_LocalInvocationIndex;
#ifndef WHOLE_GROUPS
    if (item >= push.items) {
        return;
    }
#endif
    run(item);
}
#endif
