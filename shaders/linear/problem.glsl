// What the kernels of linear, dynquant and pack4 know of a problem. Layouts, types and schemes
// arrive at run time, so that few pipelines serve them all. Rows are counted through the batch.
#ifndef PROBLEM_GLSL
#define PROBLEM_GLSL

#include "include/dispatch.glsl"

// Strides in elements: to the next matrix, to the next four rows, to the next row among four, and
// to the next four columns.
struct View {
    int matrix;
    int four_rows;
    int row;
    int four_columns;
};

layout(push_constant) uniform Push {
    View source;
    int matrix_rows;
    int rows;
    int span; // the rows that meet one matrix of weights
    int depth;
    int outputs;
    int depth_quads; // of a packed filter; a quad is 16 weights
    int blocks;      // of a row, each with its own sums
    int groups;
    int group_blocks;
    // Where each table starts among the constants, in units of 16 bytes, or -1.
    int scales_start;
    int zero_points_start;
    int offsets_start;
    int sums_start;
    int biases_start;
    int weight_zero_point;
    int weight_sign_bit; // of weights that are read as they were given; 0 if they are unsigned
    int source_flip;     // turns a word of uint8 into int8
    int source_zero_point;
    float source_scale;
    int row_scales; // how many each row has of its own
    bool row_scales_are_half;
    bool source_is_half;
    bool source_is_aligned; // a load of 16 codes, or of 4 floats, may be one vector
    bool has_source_zero_points;
    bool has_source_table;
    bool scales_are_half;
    bool has_nibbles;
    bool high_nibble_first;
};

// The values of qc_type. uint8 is int8 with a flip.
const int TYPE_I8 = 0;
const int TYPE_I32 = 1;
const int TYPE_F16 = 2;

layout(binding = 0, std140) uniform Rest {
    View target;
    int target_type;
    int target_flip;
    int target_zero_point; // these three as int8
    int target_least;
    int target_most;
    bool relu;
    bool has_whole_bias;
    bool is_symmetric;
};

int divide_up(int value, int divisor) {
    return int(uint(value + divisor - 1) / uint(divisor));
}

int row_offset(View view, int row) {
    int matrix = int(uint(row) / uint(matrix_rows));
    row -= matrix * matrix_rows;
    return matrix * view.matrix + (row >> 2) * view.four_rows + (row & 3) * view.row;
}

// `column` is a multiple of 4.
int column_offset(View view, int column) {
    return (column >> 2) * view.four_columns;
}

// The part of the product that one workgroup, or one invocation, computes.
struct Tile {
    int first_row;
    int end_row; // of its span
    int first_output;
    int first_filter; // each matrix of weights is padded to a multiple of four filters
};

// False for an index past the last tile. Neighbouring tiles share their rows.
bool locate_tile(uint index, int tile_rows, int tile_outputs, out Tile tile) {
    uint across = divide_up(outputs, tile_outputs);
    uint down = divide_up(span, tile_rows);
    int matrix = int(index / across / down);
    tile.first_row = matrix * span + int(index / across % down) * tile_rows;
    tile.end_row = (matrix + 1) * span;
    tile.first_output = int(index % across) * tile_outputs;
    tile.first_filter = matrix * ((outputs + 3) & ~3) + tile.first_output;
    return uint(matrix) < uint(rows) / uint(span);
}

// Likewise for a workgroup's tile of one row, and where that starts in the source. Such a workgroup
// is so short that a product with a single row gains by doing without the divisions.
bool locate_vector(int tile_outputs, out Tile tile, out int row_start) {
    if (rows == 1) {
        int first = int(group_index()) * tile_outputs;
        tile = Tile(0, 1, first, first);
        row_start = 0;
        return first < outputs;
    }
    bool exists = locate_tile(group_index(), 1, tile_outputs, tile);
    row_start = row_offset(source, tile.first_row);
    return exists;
}

// A row or four outputs past the end are never stored, so they may as well repeat the last.
int clamped_row(Tile tile, int row) {
    return min(tile.first_row + row, tile.end_row - 1);
}

int clamped_outputs(Tile tile, int skipped) {
    return min(skipped, ((outputs - 1) & ~3) - tile.first_output);
}

#endif
