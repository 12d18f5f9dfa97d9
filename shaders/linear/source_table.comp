#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require

// The pass before a product of quantized activations: for each block of each row, its scale, its
// zero point and its sum. One table for all three keeps the product within four storage buffers.

#include "linear/source.glsl"

layout(binding = 1, std430) writeonly buffer SourceTable {
    ivec4 source_table[];
};
layout(binding = 3, std430) readonly buffer Scales {
    uint scale_words[];
};
layout(binding = 4, std430) readonly buffer ZeroPoints {
    int source_zero_points[];
};

float load_scale(int index) {
    return row_scales_are_half ? unpackHalf2x16(scale_words[index >> 1] >> 16 * (index & 1)).x
                               : uintBitsToFloat(scale_words[index]);
}

void main() {
    uint entry = thread_index();
    if (entry >= uint(rows * blocks)) {
        return;
    }
    int row = int(entry / uint(blocks));
    int own = row_scales > 1 ? int(entry) : row;
    float scale = row_scales > 0 ? load_scale(own) : source_scale;
    int zero_point = source_zero_point + (has_source_zero_points ? source_zero_points[own] : 0);

    // A single block is the whole row, however long.
    int first = 32 * (int(entry) - row * blocks);
    int end = blocks == 1 ? depth : min(first + 32, depth);
    int row_start = row_offset(source, row);
    ivec4 sums = ivec4(0);
    for (int start = first; start < end; start += 32) {
        ivec4 quads[2] = {load_quad(row_start, start), load_quad(row_start, start + 16)};
        [[unroll]] for (int word = 0; word < 8; word++) {
            int column = start + 4 * word;
            ivec4 steps = unpack_bytes(quads[word >> 2][word & 3]) - zero_point;
            sums += mix(ivec4(0), steps, within_depth(column));
        }
    }
    int sum = sums.x + sums.y + sums.z + sums.w;
    source_table[entry] = ivec4(floatBitsToInt(scale), zero_point, sum, 0);
}
