// Filters, as the planner packed them: one row of depth_quads each. Also how threads share out the
// rows of a step.

layout(binding = 3, std430) readonly buffer Filters {
    ivec4 filter_quads[];
};

const int ROWS_AT_ONCE = THREADS / STEP_QUADS;
const int FILTER_TURNS = (TILE_CHANNELS + ROWS_AT_ONCE - 1) / ROWS_AT_ONCE;

int own_column() {
    return int(gl_LocalInvocationID.x % STEP_QUADS);
}

int own_row(int turn) {
    return int(gl_LocalInvocationID.x / STEP_QUADS) + turn * ROWS_AT_ONCE;
}

bool has_row(int turn, int rows) {
    return (turn + 1) * ROWS_AT_ONCE <= rows || own_row(turn) < rows;
}

ivec4 next_filters[FILTER_TURNS];

void fetch_filters(Tile tile, int first_quad) {
    [[unroll]] for (int turn = 0; turn < FILTER_TURNS; turn++) {
        if (has_row(turn, TILE_CHANNELS)) {
            int row = tile.first_filter + own_row(turn);
            next_filters[turn] = filter_quads[row * depth_quads + first_quad + own_column()];
        }
    }
}

void stage_filters() {
    [[unroll]] for (int turn = 0; turn < FILTER_TURNS; turn++) {
        if (has_row(turn, TILE_CHANNELS)) {
            stage_quad(TILE_PIXELS + own_row(turn), own_column(), next_filters[turn]);
        }
    }
}
