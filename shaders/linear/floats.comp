#version 450
#extension GL_GOOGLE_include_directive : require
#include "linear/extensions.glsl"

// Many rows of float activations. An invocation computes a few rows by four outputs in registers,
// so that each weight is unpacked once for all of those rows.

#include "linear/float_weights.glsl"
#include "linear/target.glsl"

layout(constant_id = 5) const int ROWS = 4;

void main() {
    Tile tile;
    if (!locate_tile(thread_index(), ROWS, 4, tile)) {
        return;
    }
    int row_starts[ROWS];
    vec4 totals[ROWS];
    [[unroll]] for (int row = 0; row < ROWS; row++) {
        row_starts[row] = row_offset(source, clamped_row(tile, row));
        totals[row] = intBitsToFloat(load_biases(tile.first_output));
    }
    for (int word = 0; word < depth_words(); word++) {
        ivec4 words = load_weight_words(tile.first_filter, word);
        Group group = load_group(tile.first_output, word / BITS);
        [[unroll]] for (int row = 0; row < ROWS; row++) {
            totals[row] += word_products(load_activations(row_starts[row], word), words, group);
        }
    }
    [[dont_unroll]] for (int row = 0; row < min(ROWS, tile.end_row - tile.first_row); row++) {
        store_floats(tile.first_row + row, tile.first_output, totals[0]);
        // An index that is not constant would move the sums out of the registers.
        [[unroll]] for (int next = 1; next < ROWS; next++) {
            totals[next - 1] = totals[next];
        }
    }
}
