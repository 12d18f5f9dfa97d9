#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require

// Depthwise conv, one word of channels by TILE_ROWS by TILE_WIDTH a thread. Four source rows are
// transposed into a word for each channel, so that one dot product takes in a column of the window.
// RUN_TAPS neighbouring columns slide over words that are loaded once.

#include "fast/finish.glsl"
#include "include/dispatch.glsl"
#include "include/dot.glsl"

layout(constant_id = 3) const int TILE_WIDTH = 4;
layout(constant_id = 4) const int TILE_ROWS = 1; // more only where rows have no stride or dilation
// With 1, the conv may have any stride, dilation and multiplier, and RUN_STRIDE is 1.
layout(constant_id = 5) const int RUN_TAPS = 1;
layout(constant_id = 6) const int RUN_STRIDE = 1;
layout(constant_id = 7) const bool CHANNELS_FIRST = true; // which neighbouring threads differ in
layout(constant_id = 8) const bool ACCUMULATORS = false;

const int SPAN = (TILE_WIDTH - 1) * RUN_STRIDE + RUN_TAPS;

layout(binding = 2, std430) readonly buffer Source {
    int source_words[];
};

// By four source rows, column of the window, row of the tile, and word of output channels. A row
// that the window misses has a weight of 0.
layout(binding = 3, std430) readonly buffer Weights {
    ivec4 column_weights[];
};

ivec4 sums[TILE_ROWS][TILE_WIDTH];

// The tile's first position; z counts words of channels.
ivec4 find_tile() {
    int rest = int(thread_index());
    int tile, block;
    if (CHANNELS_FIRST) {
        tile = take(rest, channel_tiles);
        block = rest;
    } else {
        block = take(rest, row_length);
        tile = take(block, channel_tiles) * row_length.value + rest;
    }
    return pixel_position(tile) * ivec4(TILE_WIDTH, TILE_ROWS, 0, 1) + ivec4(0, 0, block, 0);
}

// Adds four rows by RUN_TAPS columns of the window, from `corner` on.
void add_run(int image, ivec2 corner, ivec4 lanes, int first_weights) {
    ivec4 y = corner.y + ivec4(0, 1, 2, 3) * dilation.y;
    ivec4 row_offsets = image + y * source.strides.y;
    ivec4 columns[SPAN];
    [[unroll]] for (int j = 0; j < SPAN; j++) {
        int x = corner.x + j * (RUN_TAPS == 1 ? stride.x : 1);
        int offset = width_offset(source, x);
        ivec4 by_row = ivec4(source.zero_word);
        [[unroll]] for (int i = 0; i < 4; i++) {
            if (in_image(ivec2(x, y[i]))) {
                by_row[i] = source_words[row_offsets[i] + offset];
            }
        }
        ivec4 by_lane = transpose_bytes(by_row);
        columns[j] = RUN_TAPS > 1 ? by_lane
                                  : ivec4(by_lane[lanes.x], by_lane[lanes.y], by_lane[lanes.z],
                                          by_lane[lanes.w]);
    }
    [[unroll]] for (int tap = 0; tap < RUN_TAPS; tap++) {
        [[unroll]] for (int row = 0; row < TILE_ROWS; row++) {
            ivec4 weights =
                column_weights[first_weights + (tap * TILE_ROWS + row) * channel_tiles.value];
            [[unroll]] for (int i = 0; i < TILE_WIDTH; i++) {
                sums[row][i] = add_dots(sums[row][i], columns[i * RUN_STRIDE + tap], weights);
            }
        }
    }
}

void store_tile(ivec4 at, Folded folded) {
    [[unroll]] for (int i = 0; i < TILE_WIDTH; i++) {
        int offset = pixel_offset(target, at + ivec4(i, 0, 0, 0));
        [[unroll]] for (int row = 0; row < TILE_ROWS; row++, offset += target.strides.y) {
            bool exists = at.x + i < target.sizes.x && at.y + row < target.sizes.y;
            if (ACCUMULATORS) {
                store_accumulators(offset, at.z * 4, exists ? target.sizes.z : 0, sums[row][i]);
            } else {
                int word = requantize(sums[row][i], folded);
                if (exists) {
                    target_words[offset + at.z * target.strides.z] = word;
                }
            }
        }
    }
}

void main() {
    ivec4 at = find_tile();
    if (at.w >= source.sizes.w) {
        return;
    }
    Folded folded = folded_table[at.z];
    [[unroll]] for (int i = 0; i < TILE_ROWS * TILE_WIDTH; i++) {
        sums[i / TILE_WIDTH][i % TILE_WIDTH] = folded.offsets;
    }

    // Whatever the multiplier, a word of outputs draws on a single word of inputs.
    ivec4 inputs = at.z * 4 + ivec4(0, 1, 2, 3);
    if (RUN_TAPS == 1) {
        inputs /= bundle_outputs;
    }
    int image = at.w * source.strides.w + (inputs.x >> 2) * source.strides.z;
    ivec2 corner = at.xy * stride - pad;
    int columns = RUN_TAPS > 1 ? RUN_TAPS : window_width.value;
    int weights = at.z;
    int rows = 0;
    do {
        for (int column = 0; column < columns; column += RUN_TAPS) {
            add_run(image, corner + ivec2(column, rows) * dilation, inputs & 3, weights);
            weights += RUN_TAPS * TILE_ROWS * channel_tiles.value;
        }
        rows += 4;
    } while (rows < inner_depth.value);
    store_tile(at, folded);
}
