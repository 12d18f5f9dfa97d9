// The steps of tiled.comp for sums in fp32. Each block of 32 is multiplied in integers, and then
// scaled and added to the totals. 4-bit weights become bytes on their way into the stage.

const int STEP_BLOCKS = STEP_QUADS / 2;
const int ROW_FOURS = TILE_PIXELS / 4;
const int OUTPUT_FOURS = TILE_CHANNELS / 4;

// What each block of the step is scaled by. Each term is an array of its own, of the tile's rows or
// of its outputs, so that a matrix can be loaded from it.
const int SCALES = 0;
const int ZERO_POINTS = 1;
const int SUMS = 2;
const int OFFSETS = 3; // of outputs only

shared ivec4 row_terms[3 * STEP_BLOCKS * ROW_FOURS];
shared ivec4 output_terms[4 * STEP_BLOCKS * OUTPUT_FOURS];

int row_term(int term, int block, int row) {
    return (term * STEP_BLOCKS + block) * ROW_FOURS + (row >> 2);
}

int output_term(int term, int block, int skipped) {
    return (term * STEP_BLOCKS + block) * OUTPUT_FOURS + (skipped >> 2);
}

void stage_row_terms(Tile tile, int first_block) {
    for (uint at = gl_LocalInvocationID.x; at < STEP_BLOCKS * ROW_FOURS; at += THREADS) {
        int block = int(at / ROW_FOURS);
        int row = 4 * int(at % ROW_FOURS);
        ivec4 scales, zero_points, block_sums;
        [[unroll]] for (int i = 0; i < 4; i++) {
            SourceBlock inputs =
                load_source_block(clamped_row(tile, row + i), min(first_block + block, blocks - 1));
            scales[i] = floatBitsToInt(inputs.scale);
            zero_points[i] = inputs.zero_point;
            block_sums[i] = inputs.sum;
        }
        row_terms[row_term(SCALES, block, row)] = scales;
        row_terms[row_term(ZERO_POINTS, block, row)] = zero_points;
        row_terms[row_term(SUMS, block, row)] = block_sums;
    }
}

void stage_output_terms(Tile tile, int first_block) {
    for (uint at = gl_LocalInvocationID.x; at < STEP_BLOCKS * OUTPUT_FOURS; at += THREADS) {
        int block = int(at / OUTPUT_FOURS);
        int skipped = 4 * int(at % OUTPUT_FOURS);
        int loaded_block = min(first_block + block, blocks - 1);
        int loaded = clamped_outputs(tile, skipped);
        Group group = load_group(tile.first_output + loaded, loaded_block);
        output_terms[output_term(SCALES, block, skipped)] = floatBitsToInt(group.scales);
        output_terms[output_term(ZERO_POINTS, block, skipped)] = group.zero_points;
        output_terms[output_term(OFFSETS, block, skipped)] = floatBitsToInt(group.offsets);
        output_terms[output_term(SUMS, block, skipped)] =
            load_weight_sums(tile.first_filter + loaded, loaded_block);
    }
}

void fetch_weights(Tile tile, int first_quad) {
    if (!has_nibbles) {
        fetch_filters(tile, first_quad);
        return;
    }
    [[unroll]] for (int turn = 0; turn < FILTER_TURNS; turn++) {
        if (has_row(turn, TILE_CHANNELS)) {
            int first = (tile.first_filter + own_row(turn)) * depth_quads + first_quad;
            next_filters[turn] = ivec4(constant_pairs[first + own_column()].xxyy);
        }
    }
}

void stage_weights(Tile tile, int first_quad) {
    if (has_nibbles) {
        [[unroll]] for (int turn = 0; turn < FILTER_TURNS; turn++) {
            ivec4 words = next_filters[turn];
            next_filters[turn].xz = first_nibbles(words).xz;
            next_filters[turn].yw = second_nibbles(words).yw;
        }
    }
    stage_filters();
    stage_row_terms(tile, first_quad >> 1);
    stage_output_terms(tile, first_quad >> 1);
}

#ifdef MATRICES
#include "linear/scale_matrices.glsl"
#else
#include "linear/scale_threads.glsl"
#endif

void add_step(int first_quad) {
    int count = min(STEP_BLOCKS, blocks - (first_quad >> 1));
    [[dont_unroll]] for (int block = 0; block < count; block++) {
        clear_sums();
        step_block = block;
        multiply_step();
        add_block(block);
    }
}

struct Epilogue {
    vec4 biases;
};

Epilogue load_epilogue(Tile tile, int skipped) {
    return Epilogue(intBitsToFloat(load_biases(tile.first_output + skipped)));
}

void store_sums(int row, int column, ivec4 bits, Epilogue epilogue) {
    store_floats(row, column, intBitsToFloat(bits) + epilogue.biases);
}
