// Each thread multiplies some rows of the stage: with dot products, or with FLOATS in fp32.

#ifdef FLOATS
#define Sums vec4
#define SUM_BITS floatBitsToInt

float add_dot(float sum, int a, int b) {
    vec2 left = unpackHalf2x16(uint(a));
    vec2 right = unpackHalf2x16(uint(b));
    return sum + left.x * right.x + left.y * right.y;
}
#else
#define Sums ivec4
#define SUM_BITS ivec4
#include "include/dot.glsl"
#endif

const int WORKER_BLOCKS = WORKER_CHANNELS / 4;

Sums sums[WORKER_PIXELS * WORKER_BLOCKS];

void clear_sums() {
    [[unroll]] for (int i = 0; i < WORKER_PIXELS * WORKER_BLOCKS; i++) {
        sums[i] = Sums(0);
    }
}

// A thread's pixels lie WORKERS_DOWN apart, so that neighbouring threads read neighbouring rows.
void multiply_step() {
    ivec3 place = worker_place(gl_LocalInvocationID.x);
    int first_filter = TILE_PIXELS + place.y * WORKER_CHANNELS;
    for (int turn = 0; turn < MULTIPLIED_QUADS / SLICES; turn++) {
        int column = STAGE_COLUMN(turn * SLICES + place.z);
        ivec4 pixels[WORKER_PIXELS];
        [[unroll]] for (int p = 0; p < WORKER_PIXELS; p++) {
            pixels[p] = stage[(place.x + p * WORKERS_DOWN) * ROW_QUADS + column];
        }
        [[unroll]] for (int c = 0; c < WORKER_CHANNELS; c++) {
            ivec4 weights = stage[(first_filter + c) * ROW_QUADS + column];
            [[unroll]] for (int p = 0; p < WORKER_PIXELS; p++) {
                int at = p * WORKER_BLOCKS + (c >> 2);
                [[unroll]] for (int k = 0; k < 4; k++) {
                    sums[at][c & 3] = add_dot(sums[at][c & 3], pixels[p][k], weights[k]);
                }
            }
        }
    }
}

void stage_sums(int part) {
    ivec3 place = worker_place(gl_LocalInvocationID.x);
    [[unroll]] for (int i = 0; i < WORKER_PIXELS / PARTS; i++) {
        int p = part * (WORKER_PIXELS / PARTS) + i;
        int first = sum_index(place.z, place.x + i * WORKERS_DOWN, place.y * WORKER_CHANNELS);
        [[unroll]] for (int block = 0; block < WORKER_BLOCKS; block++) {
            stage[first + block] = SUM_BITS(sums[p * WORKER_BLOCKS + block]);
        }
    }
}
