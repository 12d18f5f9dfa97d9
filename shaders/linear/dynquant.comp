#version 450
#extension GL_GOOGLE_include_directive : require
#include "linear/extensions.glsl"

// Dynamic quantization. A workgroup takes one row, or with BY_BLOCKS several blocks of 32. It finds
// the range with SUBGROUPS by subgroup operations, or else by a tree in shared memory.

#define UNALIGNED_FLOATS
#include "include/quantize.glsl"
#include "linear/source.glsl"
#include "linear/target.glsl"

layout(constant_id = 3) const int THREADS = 64;
layout(constant_id = 4) const bool BY_BLOCKS = false;

layout(binding = 3, std430) writeonly buffer Scales {
    float target_scales[];
};
layout(binding = 4, std430) writeonly buffer ZeroPoints {
    int target_zero_points[];
};

#ifdef NARROW
layout(binding = 3, std430) writeonly buffer HalfScales {
    float16_t half_scales[];
};
#endif

void store_scale(int index, float scale) {
#ifdef NARROW
    if (row_scales_are_half) {
        half_scales[index] = float16_t(scale);
        return;
    }
#endif
    target_scales[index] = scale;
}

const int BLOCK_THREADS = 32 / 4;
const int GROUP_BLOCKS = THREADS / BLOCK_THREADS;

// A row or a block, and this invocation's place among those that share it.
struct Share {
    int index;
    int row;
    int first_column;
    int end_column;
    int lane;
    int lanes;
};

// Past the last block it has no columns.
Share share_of(uint index, int lane, int lanes) {
    int row = int(index / uint(blocks));
    int first = 32 * int(index % uint(blocks));
    int end = BY_BLOCKS ? min(first + 32, depth) : depth;
    return Share(int(index), min(row, rows - 1), first, row < rows ? end : first, lane, lanes);
}

// A range is the greatest of the negated values and the greatest of the values, with 0 among them.
vec2 own_range(Share share) {
    int row_start = row_offset(source, share.row);
    vec4 least = vec4(0.0);
    vec4 most = vec4(0.0);
    for (int column = share.first_column + 4 * share.lane; column < share.end_column;
         column += 4 * share.lanes) {
        vec4 values = load_floats(row_start, column);
        least = min(least, values);
        most = max(most, values);
    }
    return vec2(-min(min(least.x, least.y), min(least.z, least.w)),
                max(max(most.x, most.y), max(most.z, most.w)));
}

void quantize_share(Share share, vec2 range) {
    float scale =
        is_symmetric ? max(range.x, range.y) * (1.0 / 127.0) : (range.x + range.y) * (1.0 / 255.0);
    // Any scale suits zeros, and this one can be divided by.
    scale = scale < 1.17549435e-38 ? 1.0 : scale;
    float inverse_scale = 1.0 / scale;
    int zero_point = is_symmetric ? 0 : quantize(vec4(range.x * inverse_scale), -128).x;
    if (share.lane == 0 && share.first_column < share.end_column) {
        store_scale(share.index, scale);
        if (!is_symmetric) {
            target_zero_points[share.index] = zero_point + (target_flip & 0x80);
        }
    }
    int row_start = row_offset(source, share.row);
    for (int column = share.first_column + 4 * share.lane; column < share.end_column;
         column += 4 * share.lanes) {
        vec4 steps = load_floats(row_start, column) * inverse_scale;
        store_codes(share.row, column, quantize(steps, zero_point));
    }
}

shared vec2 ranges[THREADS];

#ifdef SUBGROUPS
// A subgroup takes a block. It may have any size, and need not be full, so its lanes are counted.
void quantize_blocks() {
    int lane = int(subgroupExclusiveAdd(1u));
    int lanes = int(subgroupAdd(1u));
    for (uint first = 0; first < GROUP_BLOCKS; first += gl_NumSubgroups) {
        uint block = first + gl_SubgroupID;
        uint index = block < GROUP_BLOCKS ? group_index() * GROUP_BLOCKS + block : rows * blocks;
        Share share = share_of(index, lane, lanes);
        quantize_share(share, subgroupMax(own_range(share)));
    }
}

void main() {
    if (BY_BLOCKS) {
        quantize_blocks();
        return;
    }
    Share share = share_of(group_index(), int(gl_LocalInvocationID.x), THREADS);
    vec2 range = subgroupMax(own_range(share));
    if (subgroupElect()) {
        ranges[gl_SubgroupID] = range;
    }
    barrier();
    for (uint subgroup = 0; subgroup < gl_NumSubgroups; subgroup++) {
        range = max(range, ranges[subgroup]);
    }
    quantize_share(share, range);
}
#else
void main() {
    int thread = int(gl_LocalInvocationID.x);
    int lanes = BY_BLOCKS ? BLOCK_THREADS : THREADS;
    uint index = BY_BLOCKS ? group_index() * GROUP_BLOCKS + thread / BLOCK_THREADS : group_index();
    Share share = share_of(index, thread & (lanes - 1), lanes);
    ranges[thread] = own_range(share);
    barrier();
    for (int apart = lanes >> 1; apart > 0; apart >>= 1) {
        if (share.lane < apart) {
            ranges[thread] = max(ranges[thread], ranges[thread + apart]);
        }
        barrier();
    }
    quantize_share(share, ranges[thread - share.lane]);
}
#endif
