#version 450
#extension GL_GOOGLE_include_directive : require
#include "linear/extensions.glsl"

// A matrix of 4-bit weights times a vector of floats, in as few instructions for each weight as
// fp32 allows. An invocation keeps to four outputs, and takes a block of 32 in each round.
// Its neighbours have the same block, so each activation is converted once, into shared memory.

#include "linear/float_weights.glsl"
#include "linear/target.glsl"

layout(constant_id = 3) const int THREADS = 128;
// As push constants, these two cost a twentieth of the time.
layout(constant_id = 5) const bool HALF_INPUTS = false;
layout(constant_id = 6) const bool HALF_SCALES = false;

// The words of this many fours of filters take turns. They load a block's activations together.
const int FOURS = 8;
const int SLICES = THREADS / FOURS;

// Two rounds of them, with a gap that puts neighbouring blocks into different banks.
shared vec4 activations[2][SLICES][FOURS + 1];

// Volatile, or NVIDIA's compiler moves each load to just before its use, to save registers.
layout(binding = 3, std430) readonly volatile buffer Weights {
    ivec4 weight_words[];
};

// An invocation's place among the groups, which moves on by a round without a division.
struct Place {
    int group;
    int block; // within it
};

Place place_of(int block) {
    int group = int(uint(block) / uint(group_blocks));
    return Place(group, block - group * group_blocks);
}

Place place_after(Place place, Place distance) {
    int block = place.block + distance.block;
    int carry = int(block >= group_blocks);
    return Place(place.group + distance.group + carry, block - carry * group_blocks);
}

// Floats or halves as they lie in memory, since converting them would wait for the load.
uvec4 fetch_inputs(int four) {
    return HALF_INPUTS ? source_pairs[four].xyxy : uvec4(source_quads[four]);
}

uvec4 fetch_scales(int entry) {
    return HALF_SCALES ? constant_pairs[2 * scales_start + entry].xyxy
                       : uvec4(constants[scales_start + entry]);
}

vec4 as_floats(uvec4 fetched, bool are_half) {
    return are_half ? unpack_halves(fetched.xy) : uintBitsToFloat(fetched);
}

// With the zero point that all the weights share.
vec4 block_products(ivec4 words[4], int mask, int round, int slice) {
    vec4 products = vec4(0.0);
    [[unroll]] for (int i = 0; i < FOURS; i++) {
        vec4 inputs = activations[round][slice][i];
        [[unroll]] for (int k = 0; k < 4; k++) {
            products += inputs[k] * weight_steps(words[i >> 1], 4 * (i & 1) + k, mask,
                                                 ivec4(weight_zero_point));
        }
    }
    return products;
}

// What a group's own zero points and offsets add to that.
vec4 group_terms(int entry, vec4 scales, int round, int slice) {
    vec4 sums = vec4(0.0);
    [[dont_unroll]] for (int i = 0; i < FOURS; i++) {
        sums += activations[round][slice][i];
    }
    vec4 shifts = vec4(weight_zero_point - load_zero_points(entry)) * scales;
    if (offsets_start >= 0) {
        shifts += load_scales(offsets_start, entry);
    }
    return (sums.x + sums.y + sums.z + sums.w) * shifts;
}

void main() {
    Tile tile;
    int row_start;
    if (!locate_vector(4 * FOURS, tile, row_start)) {
        return;
    }
    int lane = int(gl_LocalInvocationID.x % FOURS);
    int slice = int(gl_LocalInvocationID.x / FOURS);
    int skipped = clamped_outputs(tile, 4 * lane);
    int four = (tile.first_filter + skipped) >> 2;
    int first_word = (four >> 3) * blocks * 4 * FOURS + (four & 7);
    int first_entry = group_entry(tile.first_output + skipped, 0);
    Place place = place_of(slice), round_length = place_of(SLICES);
    // Always 15. NVIDIA masks and merges in one instruction only if the mask is in a register.
    int mask = 15 | (skipped >> 31);

    vec4 total = vec4(0.0);
    int round = 0;
    [[dont_unroll]] for (int first = 0; first < blocks; first += SLICES, round ^= 1) {
        int column = 32 * (first + slice) + 4 * lane;
        uvec4 inputs = fetch_inputs(packed_index(row_start, column) >> 2);
        // Past the depth the activations are 0, and any block will do.
        int block = min(first + slice, blocks - 1);
        int entry = first_entry + min(place.group, groups - 1);
        ivec4 words[4];
        [[unroll]] for (int word = 0; word < 4; word++) {
            words[word] = weight_words[first_word + (block * 4 + word) * FOURS];
        }
        uvec4 fetched_scales = fetch_scales(entry);
        // Only the last round may need its lanes masked.
        activations[round][slice][lane] = 32 * (first + SLICES) > depth
                                              ? load_floats(row_start, column)
                                              : as_floats(inputs, HALF_INPUTS);
        barrier();
        vec4 products = block_products(words, mask, round, slice);
        vec4 scales = as_floats(fetched_scales, HALF_SCALES);
        total += products * scales;
        if (offsets_start >= 0 || zero_points_start >= 0) {
            total += group_terms(entry, scales, round, slice);
        }
        place = place_after(place, round_length);
    }

    activations[round][slice][lane] = total;
    barrier();
    int column = tile.first_output + 4 * lane;
    if (slice == 0 && column < outputs) {
        for (int other = 1; other < SLICES; other++) {
            total += activations[round][other][lane];
        }
        store_floats(tile.first_row, column, total + intBitsToFloat(load_biases(column)));
    }
}
