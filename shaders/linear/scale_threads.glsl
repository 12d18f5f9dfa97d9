// Each invocation scales its own sums of one block.

vec4 totals[WORKER_PIXELS * WORKER_BLOCKS];

void begin_sums() {
    [[unroll]] for (int i = 0; i < WORKER_PIXELS * WORKER_BLOCKS; i++) {
        totals[i] = vec4(0.0);
    }
}

SourceBlock staged_inputs(int block, int row) {
    return SourceBlock(intBitsToFloat(row_terms[row_term(SCALES, block, row)][row & 3]),
                       row_terms[row_term(ZERO_POINTS, block, row)][row & 3],
                       row_terms[row_term(SUMS, block, row)][row & 3]);
}

void add_block(int block) {
    ivec3 place = worker_place(gl_LocalInvocationID.x);
    [[unroll]] for (int j = 0; j < WORKER_BLOCKS; j++) {
        int skipped = place.y * WORKER_CHANNELS + 4 * j;
        Group group = Group(intBitsToFloat(output_terms[output_term(SCALES, block, skipped)]),
                            intBitsToFloat(output_terms[output_term(OFFSETS, block, skipped)]),
                            output_terms[output_term(ZERO_POINTS, block, skipped)]);
        ivec4 weight_sums = output_terms[output_term(SUMS, block, skipped)];
        [[unroll]] for (int i = 0; i < WORKER_PIXELS; i++) {
            int at = i * WORKER_BLOCKS + j;
            SourceBlock inputs = staged_inputs(block, place.x + i * WORKERS_DOWN);
            totals[at] += block_products(sums[at], inputs, group, weight_sums);
        }
    }
}

void end_sums(Tile tile) {
    [[unroll]] for (int i = 0; i < WORKER_PIXELS * WORKER_BLOCKS; i++) {
        sums[i] = floatBitsToInt(totals[i]);
    }
}
