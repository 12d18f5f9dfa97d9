// A step of the patch kernel in shared memory: a row for each pixel and for the halo, and then one
// for each filter, which holds the step once for each of the TAPS. K runs through a tap's quads,
// and then through the other taps. A thread keeps one column of the step.

layout(constant_id = 15) const int TAPS = 1;

#include "patch/taps.glsl"

layout(binding = 2, std430) readonly buffer Source {
    ivec4 source_quads[];
};

// By tile, step, tap, filter and column.
layout(binding = 3, std430) readonly buffer Filters {
    ivec4 filter_quads[];
};

const int MOST_DILATION = 2;
const int PIXEL_ROWS = TILE_PIXELS + (TAPS - 1) * MOST_DILATION;
const int FIRST_FILTER = PIXEL_ROWS * ROW_QUADS;
const int FILTER_QUADS = TAPS * STEP_QUADS * SPREAD + 1;

const int ROWS_AT_ONCE = THREADS / STEP_QUADS;
const int PIXEL_TURNS = (PIXEL_ROWS + ROWS_AT_ONCE - 1) / ROWS_AT_ONCE;
const int FILTER_TURNS = (TILE_CHANNELS + ROWS_AT_ONCE - 1) / ROWS_AT_ONCE;

// No tap leads back into the image from there.
const int FAR_OUTSIDE = -0x7FFFFFFF;

int own_column() {
    return int(gl_LocalInvocationID.x % STEP_QUADS);
}

// Eight threads store at a time. Rows that lie STEP_QUADS apart give them eight different banks.
int own_row(int turn) {
    uint row = gl_LocalInvocationID.x / STEP_QUADS;
    if (STEP_QUADS < 8 && ROWS_AT_ONCE >= 8) {
        uint together = max(8 / STEP_QUADS, 1);
        row = (row & ~7u) + row % together * STEP_QUADS + row % 8 / together;
    }
    return int(row) + turn * ROWS_AT_ONCE;
}

bool has_row(int turn, int rows) {
    return (turn + 1) * ROWS_AT_ONCE <= rows || own_row(turn) < rows;
}

// x, y and the offset in quads of what lies under a pixel's first tap.
ivec3 corners[PIXEL_TURNS];
int own_filter;

ivec4 next_pixels[PIXEL_TURNS];
ivec4 next_filters[TAPS * FILTER_TURNS];

int last_step() {
    return (depth_quads - 1) & -STEP_QUADS;
}

bool is_inside(ivec2 at) {
    return TAPS > 1 ? uint(at.y) < uint(source.sizes.y) : in_image(at);
}

// Past the end of K the weights are 0, and any quad will do.
void fetch_step(int first_quad) {
    int quad = min(first_quad + own_column(), depth_quads - 1);
    ivec2 tap = tap_of(take(quad, inner_depth));
    int offset = quad + ((tap.y * source.strides.y + tap.x * source.width_stride) >> 2);
    [[unroll]] for (int turn = 0; turn < PIXEL_TURNS; turn++) {
        next_pixels[turn] = ivec4(source.zero_word);
        if (has_row(turn, PIXEL_ROWS) && is_inside(corners[turn].xy + tap)) {
            next_pixels[turn] = source_quads[corners[turn].z + offset];
        }
    }
    int first = own_filter + min(first_quad, last_step()) * TAPS * TILE_CHANNELS;
    [[unroll]] for (int i = 0; i < TAPS * FILTER_TURNS; i++) {
        int turn = i % FILTER_TURNS;
        if (has_row(turn, TILE_CHANNELS)) {
            next_filters[i] = filter_quads[first + i / FILTER_TURNS * TILE_CHANNELS * STEP_QUADS +
                                           turn * THREADS];
        }
    }
}

void begin_loads(Tile tile) {
    [[unroll]] for (int turn = 0; turn < PIXEL_TURNS; turn++) {
        ivec3 corner = window_of(tile, own_row(turn));
        corner.z = (corner.z + corner.x * source.width_stride) >> 2;
        // With a halo no tap moves x, so it is tested once, and needs no register.
        if (TAPS > 1 && uint(corner.x) >= uint(source.sizes.x)) {
            corner.y = FAR_OUTSIDE;
        }
        corners[turn] = corner;
    }
    own_filter = tile.first_filter * TAPS * (last_step() + STEP_QUADS) + own_row(0) * STEP_QUADS +
                 own_column();
    fetch_step(0);
}

void stage_step() {
    [[unroll]] for (int turn = 0; turn < PIXEL_TURNS; turn++) {
        if (has_row(turn, PIXEL_ROWS)) {
            stage_quad(own_row(turn), own_column(), next_pixels[turn]);
        }
    }
    [[unroll]] for (int i = 0; i < TAPS * FILTER_TURNS; i++) {
        int turn = i % FILTER_TURNS;
        int column = i / FILTER_TURNS * STEP_QUADS + own_column();
        int at = FIRST_FILTER + own_row(turn) * FILTER_QUADS + column * SPREAD;
        if (has_row(turn, TILE_CHANNELS)) {
            stage[at] = next_filters[i];
            if (SPREAD == 2) {
                stage[at + 1] = next_filters[i].zwxy;
            }
        }
    }
}
