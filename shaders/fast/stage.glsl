// A workgroup's tile in shared memory: a row for each pixel, then one for each filter, each holding
// one step of K. When K is done, the same memory takes the sums.

layout(constant_id = 3) const int THREADS = 64;
layout(constant_id = 4) const int TILE_PIXELS = 32;
layout(constant_id = 5) const int TILE_CHANNELS = 32;
layout(constant_id = 6) const int STEP_QUADS = 4; // a quad is 16 bytes of K
// A worker is a thread, or with matrices a subgroup. Slices of workers share out each step of K.
layout(constant_id = 7) const int WORKER_PIXELS = 4;
layout(constant_id = 8) const int WORKER_CHANNELS = 4;
layout(constant_id = 9) const int SLICES = 1;
layout(constant_id = 10) const int STAGE_QUADS = 1024;
// 2 where a matrix is only 8 bytes deep: each half of a quad then starts an element of its own.
layout(constant_id = 11) const int SPREAD = 1;

// The sums leave in this many parts of the pixels, where all at once would enlarge the stage.
layout(constant_id = 16) const int PARTS = 1;

const int PART_PIXELS = TILE_PIXELS / PARTS;

// Odd lengths put neighbouring rows into different banks.
const int ROW_QUADS = STEP_QUADS * SPREAD + 1;
const int SUM_QUADS = TILE_CHANNELS / 4 + 1;

const int WORKERS_DOWN = TILE_PIXELS / WORKER_PIXELS;
const int WORKERS_ACROSS = TILE_CHANNELS / WORKER_CHANNELS;

shared ivec4 stage[STAGE_QUADS];

// multiply_step() takes a whole step, or with GROUPED the one block of 32 that `step_block` names.
#ifdef GROUPED
int step_block;
#define MULTIPLIED_QUADS 2
#define STAGE_COLUMN(column) (step_block * MULTIPLIED_QUADS * SPREAD + (column))
#else
#define MULTIPLIED_QUADS STEP_QUADS
#define STAGE_COLUMN(column) (column)
#endif

void stage_quad(int row, int column, ivec4 quad) {
    stage[row * ROW_QUADS + column * SPREAD] = quad;
    if (SPREAD == 2) {
        stage[row * ROW_QUADS + column * SPREAD + 1] = quad.zwxy;
    }
}

// `pixel` counts from the start of its part.
int sum_index(int slice, int pixel, int channel) {
    return (slice * PART_PIXELS + pixel) * SUM_QUADS + (channel >> 2);
}

// Its place among the pixels, among the channels, and its slice.
ivec3 worker_place(uint worker) {
    uint column = worker / WORKERS_DOWN;
    return ivec3(worker % WORKERS_DOWN, column % WORKERS_ACROSS, column / WORKERS_ACROSS);
}
