// The steps of tiled.comp for sums in int32, which are scaled once. The planner has folded the
// tensors' scales into the outputs' scales and biases.

#include "include/quantize.glsl"

void fetch_weights(Tile tile, int first_quad) {
    fetch_filters(tile, first_quad);
}

void stage_weights(Tile tile, int first_quad) {
    stage_filters();
}

void begin_sums() {
    clear_sums();
}

void add_step(int first_quad) {
    multiply_step();
}

struct Epilogue {
    Group group;
    ivec4 weight_sums;
    ivec4 biases;
};

Epilogue load_epilogue(Tile tile, int skipped) {
    return Epilogue(load_group(tile.first_output + skipped, 0),
                    load_weight_sums(tile.first_filter + skipped, 0),
                    load_biases(tile.first_output + skipped));
}

void store_results(int row, int column, vec4 results) {
    if (target_type == TYPE_I8) {
        store_codes(row, column, quantize(results, target_zero_point));
    } else {
        store_floats(row, column, results);
    }
}

#ifdef REAL_MATRICES
// With a stride of 0, every row of a matrix holds the same values: one for each output.
#define LOAD_OUTPUTS(matrix, start, first)                                                         \
    coopMatLoad(matrix, constants, start + ((first) >> 2), 0, gl_CooperativeMatrixLayoutRowMajor)

void end_sums(Tile tile) {
    ivec3 place = worker_place(gl_SubgroupID);
    [[unroll]] for (int j = 0; j < MATRICES_ACROSS; j++) {
        int skipped = place.y * WORKER_CHANNELS + j * MATRIX_N;
        SumMatrix weight_sums;
        RealMatrix scales, biases;
        LOAD_OUTPUTS(weight_sums, sums_start, tile.first_filter + skipped);
        LOAD_OUTPUTS(scales, scales_start, tile.first_output + skipped);
        LOAD_OUTPUTS(biases, biases_start, tile.first_output + skipped);
        [[unroll]] for (int i = 0; i < MATRICES_DOWN; i++) {
            int at = i * MATRICES_ACROSS + j;
            totals[at] = RealMatrix(sums[at] - weight_sums * source_zero_point) * scales + biases;
        }
    }
}

void store_sums(int row, int column, ivec4 bits, Epilogue epilogue) {
    store_results(row, column, intBitsToFloat(bits));
}
#else
void end_sums(Tile tile) {
}

void store_sums(int row, int column, ivec4 dots, Epilogue epilogue) {
    SourceBlock inputs =
        has_source_table ? load_source_block(row, 0) : SourceBlock(1.0, source_zero_point, 0);
    ivec4 accumulators = without_zero_points(dots, inputs, epilogue.group, epilogue.weight_sums);
    if (target_type == TYPE_I32) {
        store_words(row, column, accumulators);
        return;
    }
    accumulators += has_whole_bias ? epilogue.biases : ivec4(0);
    vec4 biases = intBitsToFloat(has_whole_bias ? ivec4(0) : epilogue.biases);
    store_results(row, column, vec4(accumulators) * inputs.scale * epilogue.group.scales + biases);
}
#endif
