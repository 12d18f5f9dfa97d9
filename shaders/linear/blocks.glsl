// From the dot products of raw codes to real numbers, for one block of a row and four filters.
#ifndef BLOCKS_GLSL
#define BLOCKS_GLSL

#include "linear/constants.glsl"

// What source_table.comp found.
struct SourceBlock {
    float scale;
    int zero_point;
    int sum; // of the codes less the zero point
};

layout(binding = 4, std430) readonly buffer SourceTable {
    ivec4 source_table[];
};

SourceBlock load_source_block(int row, int block) {
    ivec4 entry = source_table[row * blocks + block];
    return SourceBlock(intBitsToFloat(entry.x), entry.y, entry.z);
}

// In integers, because a compiler may regroup floats.
ivec4 without_zero_points(ivec4 dots, SourceBlock inputs, Group group, ivec4 weight_sums) {
    return dots - inputs.zero_point * weight_sums - inputs.sum * group.zero_points;
}

vec4 block_products(ivec4 dots, SourceBlock inputs, Group group, ivec4 weight_sums) {
    vec4 products = vec4(without_zero_points(dots, inputs, group, weight_sums));
    return (products * group.scales + float(inputs.sum) * group.offsets) * inputs.scale;
}

#endif
