// Quantized activations and 4-bit weights: an invocation takes a block of 32 at a time.

#include "include/dot.glsl"
#include "linear/blocks.glsl"

// `first` is where the block starts among the constants.
ivec4 block_dots(ivec4 codes[2], int first) {
    ivec4 dots = ivec4(0);
    [[unroll]] for (int word = 0; word < 4; word++) {
        ivec4 words = constants[first + word];
        ivec2 pair = (word & 1) == 0 ? codes[word >> 1].xy : codes[word >> 1].zw;
        dots = add_dots(dots, pair.xxxx, first_nibbles(words));
        dots = add_dots(dots, pair.yyyy, second_nibbles(words));
    }
    return dots;
}

void add_share(Tile tile, int row_start, int thread) {
    for (int block = thread; block < blocks; block += THREADS) {
        ivec4 codes[2] = {load_quad(row_start, 32 * block), load_quad(row_start, 32 * block + 16)};
        SourceBlock inputs = load_source_block(tile.first_row, block);
        [[unroll]] for (int i = 0; i < FOURS; i++) {
            int skipped = clamped_outputs(tile, 4 * i);
            int first_filter = tile.first_filter + skipped;
            ivec4 dots = block_dots(codes, ((first_filter >> 2) * blocks + block) * 4);
            // Symmetric activations spare the sums' share of the memory traffic.
            ivec4 weight_sums =
                inputs.zero_point == 0 ? ivec4(0) : load_weight_sums(first_filter, block);
            totals[i] += block_products(
                dots, inputs, load_group(tile.first_output + skipped, block), weight_sums);
        }
    }
}
