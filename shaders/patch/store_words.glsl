// From the sums to a 4c target, with only the packed words passing through shared memory. The
// planner orders the filters so that four matrices side by side hold the four bytes of one matrix
// of words. So nothing depends on which lane has which element.

layout(binding = 4, std430) readonly buffer FoldedWords {
    int folded_words[];
};

layout(binding = 1, std430) writeonly buffer TargetQuads {
    ivec4 target_quads[];
};

// The stage then holds the words; a row each of scales, biases and offsets; and the pixels' places.
const int TILE_QUADS = TILE_CHANNELS / 16;
const int WORD_QUADS = TILE_QUADS + 2;
const int FIRST_FACTOR = TILE_PIXELS * WORD_QUADS;
const int FACTOR_QUADS = TILE_CHANNELS / 4;
const int FIRST_PLACE = FIRST_FACTOR + 3 * FACTOR_QUADS;

const int FACTOR_TURNS = (3 * FACTOR_QUADS + THREADS - 1) / THREADS;

ivec4 own_factors[FACTOR_TURNS];

// The thread's quads of those three rows, in the order of the filters.
void fetch_factors(Tile tile) {
    [[unroll]] for (int turn = 0; turn < FACTOR_TURNS; turn++) {
        uint quad = gl_LocalInvocationID.x + turn * THREADS;
        uint column = quad % FACTOR_QUADS * 4;
        int member = int(min(quad / FACTOR_QUADS, 2) * 4 + column / MATRIX_N % 4);
        int first = int(column / (4 * MATRIX_N) * MATRIX_N + column % MATRIX_N);
        ivec4 blocks = (tile.first_filter >> 2) + first + ivec4(0, 1, 2, 3);
        ivec4 at = min(blocks, target.width_stride - 1) * 12 + member;
        own_factors[turn] =
            ivec4(folded_words[at.x], folded_words[at.y], folded_words[at.z], folded_words[at.w]);
    }
}

void stage_places(Tile tile) {
    for (int four = int(gl_LocalInvocationID.x); four < TILE_PIXELS / 4; four += THREADS) {
        ivec4 places;
        [[unroll]] for (int i = 0; i < 4; i++) {
            ivec4 at = pixel_position(tile.first_pixel + 4 * four + i);
            bool exists = at.x < target.sizes.x && at.w < target.sizes.w;
            places[i] = exists ? pixel_offset(target, at) : -1;
        }
        stage[FIRST_PLACE + four] = places;
    }
}

// With a stride of 0, every row of a matrix holds the same values: one for each filter.
#define LOAD_FACTORS(matrix, row, first)                                                           \
    coopMatLoad(matrix, stage, FIRST_FACTOR + (row)*FACTOR_QUADS + ((first) >> 2), 0,              \
                gl_CooperativeMatrixLayoutRowMajor)

// Each byte goes in without the zero point, and so may borrow from the next one.
void stage_words(ivec3 place, int first_matrix) {
    int first_filter = place.y * WORKER_CHANNELS + first_matrix * MATRIX_N;
    SumMatrix words[MATRICES_DOWN];
    [[unroll]] for (int byte = 0; byte < trips(4); byte++) {
        RealMatrix scales, biases;
        SumMatrix offsets;
        LOAD_FACTORS(scales, 0, first_filter + byte * MATRIX_N);
        LOAD_FACTORS(biases, 1, first_filter + byte * MATRIX_N);
        LOAD_FACTORS(offsets, 2, first_filter + byte * MATRIX_N);
        [[unroll]] for (int i = 0; i < trips(MATRICES_DOWN); i++) {
            SumMatrix accumulators = sums[i * MATRICES_ACROSS + first_matrix + byte] + offsets;
            RealMatrix steps = RealMatrix(accumulators) * scales + biases;
            [[unroll]] for (int element = 0; element < steps.length(); element++) {
                steps[element] = roundEven(clamp(steps[element], lowest, highest));
            }
            words[i] =
                SumMatrix(steps) * SumMatrix(1 << 8 * byte) + (byte == 0 ? SumMatrix(0) : words[i]);
        }
    }
    [[unroll]] for (int i = 0; i < trips(MATRICES_DOWN); i++) {
        coopMatStore(words[i], stage, first_pixel(place, i) * WORD_QUADS + (first_filter >> 4),
                     WORD_QUADS, gl_CooperativeMatrixLayoutRowMajor);
    }
}

void store_words(Tile tile) {
    uint thread = gl_LocalInvocationID.x;
    [[unroll]] for (int turn = 0; turn < FACTOR_TURNS; turn++) {
        if (thread + turn * THREADS < 3 * FACTOR_QUADS) {
            stage[FIRST_FACTOR + thread + turn * THREADS] = own_factors[turn];
        }
    }
    stage_places(tile);
    barrier();
    [[unroll]] for (int first = 0; first < trips(MATRICES_ACROSS); first += 4) {
        stage_words(worker_place(gl_SubgroupID), first);
    }
    barrier();

    int column = int(thread % TILE_QUADS);
    int first_word = (tile.first_filter >> 2) + 4 * column;
    int count = target.width_stride - first_word;
    // As uint8 every byte is positive, which pays back what was borrowed.
    const int signs = 0x80808080;
    for (uint pixel = thread / TILE_QUADS; pixel < TILE_PIXELS; pixel += THREADS / TILE_QUADS) {
        int offset = stage[FIRST_PLACE + pixel / 4][pixel % 4];
        ivec4 words = (stage[pixel * WORD_QUADS + column] + (target.zero_word ^ signs)) ^ signs;
        if (offset < 0 || count <= 0) {
            continue;
        }
        if ((target.width_stride & 3) == 0) {
            target_quads[(offset + first_word) >> 2] = words;
        } else {
            [[dont_unroll]] for (int i = 0; i < min(count, 4); i++, words = words.yzwx) {
                target_words[offset + first_word + i] = words.x;
            }
        }
    }
}
