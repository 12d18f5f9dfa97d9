// Float activations, and weights that are read as they were given, a byte at a time.

#include "linear/constants.glsl"

layout(binding = 4, std430) readonly buffer Weights {
    uint8_t weight_bytes[];
};

int load_code(int filter_index, int column) {
    if (!has_nibbles) {
        return int(weight_bytes[filter_index * depth + column]);
    }
    int pair = int(weight_bytes[filter_index * ((depth + 1) >> 1) + (column >> 1)]);
    return ((column & 1) == 0) == high_nibble_first ? pair >> 4 : pair & 15;
}

void add_share(Tile tile, int row_start, int thread) {
    int first_filter = int(uint(tile.first_row) / uint(span)) * outputs;
    for (int column = thread; column < depth; column += THREADS) {
        float activation = load_float(row_start + column);
        [[unroll]] for (int i = 0; i < FOURS; i++) {
            int first_output = tile.first_output + clamped_outputs(tile, 4 * i);
            ivec4 filters = first_filter + min(first_output + ivec4(0, 1, 2, 3), outputs - 1);
            ivec4 codes = ivec4(load_code(filters.x, column), load_code(filters.y, column),
                                load_code(filters.z, column), load_code(filters.w, column));
            codes = (codes ^ weight_sign_bit) - weight_sign_bit;
            Group group = load_group(first_output, column >> 5);
            vec4 weights = vec4(codes - group.zero_points) * group.scales + group.offsets;
            totals[i] += weights * activation;
        }
    }
}
