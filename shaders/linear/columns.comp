#version 450
#extension GL_GOOGLE_include_directive : require
#include "linear/extensions.glsl"

// A matrix of 4-bit weights times a vector of floats, in as few instructions for each weight as
// fp32 allows. An invocation keeps to four outputs, and takes a block of 32 in each round.
// Its neighbours have the same block, so each activation is converted once, into shared memory.

#include "linear/float_weights.glsl"
#include "linear/target.glsl"

layout(constant_id = 3) const int THREADS = 128;

// The words of this many fours of filters take turns. They load a block's activations together.
const int FOURS = 8;
const int SLICES = THREADS / FOURS;

// Two rounds of them, with a gap that puts neighbouring blocks into different banks.
shared vec4 activations[2][SLICES][FOURS + 1];

// As it lies in memory, so that nothing waits for these loads before the barrier.
struct Block {
    ivec4 words[4];
    ivec4 scales;
    ivec4 zero_points;
    int entry;
};

Block fetch_block(Tile tile, int skipped, int block) {
    int four = (tile.first_filter + skipped) >> 2;
    int first = ((four >> 3) * blocks + block) * 4 * FOURS + (four & 7);
    Block fetched;
    [[unroll]] for (int word = 0; word < 4; word++) {
        fetched.words[word] = constants[first + word * FOURS];
    }
    fetched.entry = group_entry(tile.first_output + skipped, block);
    fetched.scales = constants[scales_start + (fetched.entry >> int(scales_are_half))];
    fetched.zero_points = load_zero_points(fetched.entry);
    return fetched;
}

vec4 block_products(Block block, int round, int slice) {
    vec4 products = vec4(0.0);
    [[unroll]] for (int i = 0; i < FOURS; i++) {
        vec4 inputs = activations[round][slice][i];
        [[unroll]] for (int k = 0; k < 4; k++) {
            products += inputs[k] * weight_steps(block.words[i >> 1], 4 * (i & 1) + k,
                                                 high_nibble >> 4, block.zero_points);
        }
    }
    products *=
        scales_are_half
            ? unpack_halves(uvec2((block.entry & 1) == 0 ? block.scales.xy : block.scales.zw))
            : intBitsToFloat(block.scales);
    if (offsets_start >= 0) {
        vec4 sums = vec4(0.0);
        [[dont_unroll]] for (int i = 0; i < FOURS; i++) {
            sums += activations[round][slice][i];
        }
        products += (sums.x + sums.y + sums.z + sums.w) * load_scales(offsets_start, block.entry);
    }
    return products;
}

void main() {
    Tile tile;
    if (!locate_tile(group_index(), 1, 4 * FOURS, tile)) {
        return;
    }
    int lane = int(gl_LocalInvocationID.x % FOURS);
    int slice = int(gl_LocalInvocationID.x / FOURS);
    int skipped = clamped_outputs(tile, 4 * lane);
    int row_start = row_offset(source, tile.first_row);

    vec4 total = vec4(0.0);
    int round = 0;
    [[dont_unroll]] for (int first = 0; first < blocks; first += SLICES, round ^= 1) {
        // Past the depth the activations are 0, and any block will do.
        Block block = fetch_block(tile, skipped, min(first + slice, blocks - 1));
        activations[round][slice][lane] = load_floats(row_start, 32 * (first + slice) + 4 * lane);
        barrier();
        total += block_products(block, round, slice);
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
