// Each subgroup multiplies some rows of the stage as cooperative matrices. Which lane holds which
// sum is unspecified, so the sums leave through shared memory.

layout(constant_id = 12) const int MATRIX_M = 16;
layout(constant_id = 13) const int MATRIX_N = 16;
layout(constant_id = 14) const int MATRIX_K = 32;

#define PixelMatrix coopmat<int8_t, gl_ScopeSubgroup, MATRIX_M, MATRIX_K, gl_MatrixUseA>
#define FilterMatrix coopmat<int8_t, gl_ScopeSubgroup, MATRIX_K, MATRIX_N, gl_MatrixUseB>
#define SumMatrix coopmat<int, gl_ScopeSubgroup, MATRIX_M, MATRIX_N, gl_MatrixUseAccumulator>

const int MATRICES_DOWN = WORKER_PIXELS / MATRIX_M;
const int MATRICES_ACROSS = WORKER_CHANNELS / MATRIX_N;
const int MATRIX_QUADS = MATRIX_K * SPREAD / 16;

SumMatrix sums[MATRICES_DOWN * MATRICES_ACROSS];

// With REAL_MATRICES the sums are converted and scaled into these, which leave in their place.
#ifdef REAL_MATRICES
#define RealMatrix coopmat<float, gl_ScopeSubgroup, MATRIX_M, MATRIX_N, gl_MatrixUseAccumulator>
RealMatrix totals[MATRICES_DOWN * MATRICES_ACROSS];
#define RESULTS totals
#else
#define RESULTS sums
#endif

void clear_sums() {
    [[unroll]] for (int i = 0; i < MATRICES_DOWN * MATRICES_ACROSS; i++) {
        sums[i] = SumMatrix(0);
    }
}

// A subgroup's matrices lie WORKERS_DOWN apart, so that it has a share in each part of the sums.
int first_pixel(ivec3 place, int matrix) {
    return (matrix * WORKERS_DOWN + place.x) * MATRIX_M;
}

void multiply_step() {
    ivec3 place = worker_place(gl_SubgroupID);
    int first_filter = TILE_PIXELS + place.y * WORKER_CHANNELS;
#ifdef ROLLED_TURNS
    [[dont_unroll]]
#endif
    for (int turn = 0; turn < MULTIPLIED_QUADS * 16 / MATRIX_K / SLICES; turn++) {
        int column = STAGE_COLUMN((turn * SLICES + place.z) * MATRIX_QUADS);
        FilterMatrix filters[MATRICES_ACROSS];
        [[unroll]] for (int j = 0; j < MATRICES_ACROSS; j++) {
            coopMatLoad(filters[j], stage, (first_filter + j * MATRIX_N) * ROW_QUADS + column,
                        ROW_QUADS, gl_CooperativeMatrixLayoutColumnMajor);
        }
        [[unroll]] for (int i = 0; i < MATRICES_DOWN; i++) {
            PixelMatrix pixels;
            coopMatLoad(pixels, stage, first_pixel(place, i) * ROW_QUADS + column, ROW_QUADS,
                        gl_CooperativeMatrixLayoutRowMajor);
            [[unroll]] for (int j = 0; j < MATRICES_ACROSS; j++) {
                int at = i * MATRICES_ACROSS + j;
                sums[at] = coopMatMulAdd(pixels, filters[j], sums[at]);
            }
        }
    }
}

void stage_sums(int part) {
    ivec3 place = worker_place(gl_SubgroupID);
    [[unroll]] for (int i = 0; i < MATRICES_DOWN / PARTS; i++) {
        int row = part * (MATRICES_DOWN / PARTS) + i;
        [[unroll]] for (int j = 0; j < MATRICES_ACROSS; j++) {
            int first =
                sum_index(place.z, first_pixel(place, i), place.y * WORKER_CHANNELS + j * MATRIX_N);
            coopMatStore(RESULTS[row * MATRICES_ACROSS + j], stage, first, SUM_QUADS,
                         gl_CooperativeMatrixLayoutRowMajor);
        }
    }
}
