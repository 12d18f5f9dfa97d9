// The patch kernel's loop over K. A turn is one matrix deep.

// For a tile so large that no other workgroup runs beside it: one turn's matrices are loaded while
// another's are multiplied, so that the products go on while the next step is staged. A step is
// then an even number of turns.
layout(constant_id = 17) const bool OVERLAPPED = false;

layout(constant_id = 18) const bool ROLLED = false;

#include "patch/trips.glsl"

const int TAP_TURNS = STEP_QUADS * SPREAD / MATRIX_QUADS / SLICES;

// Two sets of each.
PixelMatrix pixel_matrices[2 * MATRICES_DOWN];
FilterMatrix filter_matrices[2 * MATRICES_ACROSS];

void load_turn(int set, int turn) {
    ivec3 place = worker_place(gl_SubgroupID);
    int tap = turn / TAP_TURNS;
    int column = (turn % TAP_TURNS * SLICES + place.z) * MATRIX_QUADS;
    [[unroll]] for (int j = 0; j < trips(MATRICES_ACROSS); j++) {
        int row = place.y * WORKER_CHANNELS + j * MATRIX_N;
        coopMatLoad(filter_matrices[set * MATRICES_ACROSS + j], stage,
                    FIRST_FILTER + row * FILTER_QUADS + tap * STEP_QUADS * SPREAD + column,
                    FILTER_QUADS, gl_CooperativeMatrixLayoutColumnMajor);
    }
    [[unroll]] for (int i = 0; i < trips(MATRICES_DOWN); i++) {
        int row = first_pixel(place, i) + tap * dilation.x;
        coopMatLoad(pixel_matrices[set * MATRICES_DOWN + i], stage, row * ROW_QUADS + column,
                    ROW_QUADS, gl_CooperativeMatrixLayoutRowMajor);
    }
}

// A range of the subgroup's rows of matrices, counted through both sets.
void multiply_rows(int first, int end) {
    [[unroll]] for (int at = first * MATRICES_ACROSS; at < trips(end * MATRICES_ACROSS); at++) {
        int row = at / MATRICES_ACROSS;
        int column = row / MATRICES_DOWN * MATRICES_ACROSS + at % MATRICES_ACROSS;
        int sum = at % (MATRICES_DOWN * MATRICES_ACROSS);
        sums[sum] = coopMatMulAdd(pixel_matrices[row], filter_matrices[column], sums[sum]);
    }
}

void multiply_turns() {
    [[unroll]] for (int turn = 0; turn < trips(TAPS * TAP_TURNS); turn++) {
        load_turn(0, turn);
        multiply_rows(0, MATRICES_DOWN);
    }
}

// From a step's first turn in the first set, to its last two turns in the two sets.
void load_last_turns() {
    load_turn(1, 1);
    [[unroll]] for (int turn = 2; turn < trips(TAPS * TAP_TURNS); turn += 2) {
        multiply_rows(0, MATRICES_DOWN);
        load_turn(0, turn);
        multiply_rows(MATRICES_DOWN, MATRICES_DOWN * 2);
        load_turn(1, turn + 1);
    }
}

// It leaves the last step staged.
void multiply_all_but_last() {
    stage_step();
    if (!OVERLAPPED) {
        barrier();
        [[dont_unroll]] for (int quad = STEP_QUADS; quad < depth_quads; quad += STEP_QUADS) {
            fetch_step(quad);
            multiply_turns();
            barrier();
            stage_step();
            barrier();
        }
        return;
    }
    fetch_step(STEP_QUADS);
    barrier();
    load_turn(0, 0);
    [[dont_unroll]] for (int quad = STEP_QUADS; quad < depth_quads; quad += STEP_QUADS) {
        load_last_turns();
        multiply_rows(0, MATRICES_DOWN / 4);
        barrier();
        stage_step();
        fetch_step(quad + STEP_QUADS);
        multiply_rows(MATRICES_DOWN / 4, MATRICES_DOWN * 3 / 2);
        barrier();
        load_turn(0, 0);
        multiply_rows(MATRICES_DOWN * 3 / 2, MATRICES_DOWN * 2);
    }
}

void multiply_last() {
    if (OVERLAPPED) {
        load_last_turns();
        multiply_rows(0, MATRICES_DOWN * 2);
    } else {
        multiply_turns();
    }
    barrier();
}
