// A linear's constants, in one buffer: the packed weights, and then tables whose entries each serve
// four outputs. gpu/kernels/linear/constants.c writes it.
#ifndef CONSTANTS_GLSL
#define CONSTANTS_GLSL

#include "linear/source.glsl"

layout(binding = 3, std430) readonly buffer Constants {
    ivec4 constants[];
};

layout(binding = 3, std430) readonly buffer ConstantPairs {
#ifdef NARROW
    f16vec4 constant_halves[];
#else
    uvec2 constant_pairs[];
#endif
};

// A weight is (code - zero point) * scale + offset.
struct Group {
    vec4 scales;
    vec4 offsets;
    ivec4 zero_points;
};

vec4 load_scales(int start, int entry) {
    if (!scales_are_half) {
        return intBitsToFloat(constants[start + entry]);
    }
#ifdef NARROW
    return vec4(constant_halves[2 * start + entry]);
#else
    return unpack_halves(constant_pairs[2 * start + entry]);
#endif
}

// Of the group that holds a block of 32 weights, for four outputs from `first_output` on.
int group_entry(int first_output, int block) {
    return (first_output >> 2) * groups + int(uint(block) / uint(group_blocks));
}

ivec4 load_zero_points(int entry) {
    return zero_points_start < 0 ? ivec4(weight_zero_point) : constants[zero_points_start + entry];
}

Group load_group(int first_output, int block) {
    int entry = group_entry(first_output, block);
    Group group;
    group.scales = load_scales(scales_start, entry);
    group.offsets = offsets_start < 0 ? vec4(0.0) : load_scales(offsets_start, entry);
    group.zero_points = load_zero_points(entry);
    return group;
}

// Of the packed codes in one block of four filters.
ivec4 load_weight_sums(int first_filter, int block) {
    return constants[sums_start + (first_filter >> 2) * blocks + block];
}

// As the bits of fp32, or as int32.
ivec4 load_biases(int first_output) {
    return constants[biases_start + (first_output >> 2)];
}

// A word of 4-bit weights has four of them in the low halves of its bytes, and the next four in the
// high halves. They are unsigned.
ivec4 first_nibbles(ivec4 words) {
    return words & 0x0F0F0F0F;
}

ivec4 second_nibbles(ivec4 words) {
    return (words >> 4) & 0x0F0F0F0F;
}

#endif
