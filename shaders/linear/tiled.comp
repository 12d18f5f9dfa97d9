#version 450
#extension GL_GOOGLE_include_directive : require
#include "linear/extensions.glsl"

// Quantized activations times quantized weights, a tile for each workgroup, through shared memory.
// The stage and the products are those of the implicit GEMM, whose pixels are the rows here.
// MATRICES uses cooperative matrices, and REAL_MATRICES also converts and scales them as matrices.
// With GROUPED each block of 32 is scaled by itself, and the sums are floats.

#include "fast/stage.glsl"
#include "linear/blocks.glsl"
#include "linear/target.glsl"

#include "fast/load_filters.glsl"

#ifdef MATRICES
// Shallow matrices take many turns for a step. Unrolled, those double the time to build a pipeline.
#define ROLLED_TURNS
#include "fast/multiply_matrices.glsl"
#else
#include "fast/multiply_threads.glsl"
#endif

#ifdef GROUPED
#include "linear/float_sums.glsl"
#else
#include "linear/integer_sums.glsl"
#endif

const int ROW_TURNS = (TILE_PIXELS + ROWS_AT_ONCE - 1) / ROWS_AT_ONCE;

int row_starts[ROW_TURNS];
ivec4 next_rows[ROW_TURNS];

void fetch_rows(int first_quad) {
    [[unroll]] for (int turn = 0; turn < ROW_TURNS; turn++) {
        next_rows[turn] = load_quad(row_starts[turn], 16 * (first_quad + own_column()));
    }
}

// Codes past the depth meet weights of 0 up to the end of a packed filter. After that they would
// meet the next filter's.
void stage_rows(int first_quad) {
    bool is_inside = first_quad + own_column() < depth_quads;
    [[unroll]] for (int turn = 0; turn < ROW_TURNS; turn++) {
        if (has_row(turn, TILE_PIXELS)) {
            stage_quad(own_row(turn), own_column(), is_inside ? next_rows[turn] : ivec4(0));
        }
    }
}

// An invocation keeps to the same four outputs.
void store_tile(Tile tile) {
    const int fours = TILE_CHANNELS / 4;
    int skipped = 4 * int(gl_LocalInvocationID.x % fours);
    int column = tile.first_output + skipped;
    Epilogue epilogue = load_epilogue(tile, clamped_outputs(tile, skipped));
    [[dont_unroll]] for (int part = 0; part < PARTS; part++) {
        // Constant parts keep the sums in registers.
        if (part == 0) {
            stage_sums(0);
        } else {
            barrier();
            stage_sums(PARTS - 1);
        }
        barrier();
        int first_row = tile.first_row + part * PART_PIXELS;
        int count = column < outputs ? min(PART_PIXELS, tile.end_row - first_row) : 0;
        [[dont_unroll]] for (int row = int(gl_LocalInvocationID.x / fours); row < count;
                             row += THREADS / fours) {
            store_sums(first_row + row, column, stage[sum_index(0, row, skipped)], epilogue);
        }
    }
}

void main() {
    Tile tile;
    if (!locate_tile(group_index(), TILE_PIXELS, TILE_CHANNELS, tile)) {
        return;
    }
    [[unroll]] for (int turn = 0; turn < ROW_TURNS; turn++) {
        row_starts[turn] = row_offset(source, clamped_row(tile, own_row(turn)));
    }
    begin_sums();
    // The next step's loads are under way while this one is multiplied. The first round only loads.
    [[dont_unroll]] for (int quad = -STEP_QUADS; quad < depth_quads; quad += STEP_QUADS) {
        if (quad >= 0) {
            stage_rows(quad);
            stage_weights(tile, quad);
            barrier();
        }
        if (quad + STEP_QUADS < depth_quads) {
            fetch_rows(quad + STEP_QUADS);
            fetch_weights(tile, quad + STEP_QUADS);
        }
        if (quad >= 0) {
            add_step(quad);
            barrier();
        }
    }
    end_sums(tile);
    store_tile(tile);
}
