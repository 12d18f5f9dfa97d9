// A subgroup converts and scales its sums of one block as matrices. With a stride of 0, a load
// repeats a term of the rows in every column, or a term of the outputs in every row.

#define LOAD_ROWS(matrix, term)                                                                    \
    coopMatLoad(matrix, row_terms, row_term(term, block, row), 0,                                  \
                gl_CooperativeMatrixLayoutColumnMajor)
#define LOAD_OUTPUTS(matrix, term)                                                                 \
    coopMatLoad(matrix, output_terms, output_term(term, block, skipped), 0,                        \
                gl_CooperativeMatrixLayoutRowMajor)

void begin_sums() {
    [[unroll]] for (int i = 0; i < MATRICES_DOWN * MATRICES_ACROSS; i++) {
        totals[i] = RealMatrix(0.0);
    }
}

void add_block(int block) {
    ivec3 place = worker_place(gl_SubgroupID);
    [[unroll]] for (int j = 0; j < MATRICES_ACROSS; j++) {
        int skipped = place.y * WORKER_CHANNELS + j * MATRIX_N;
        SumMatrix weight_sums, weight_zero_points;
        RealMatrix weight_scales, offsets;
        LOAD_OUTPUTS(weight_sums, SUMS);
        LOAD_OUTPUTS(weight_zero_points, ZERO_POINTS);
        LOAD_OUTPUTS(weight_scales, SCALES);
        LOAD_OUTPUTS(offsets, OFFSETS);
        [[unroll]] for (int i = 0; i < MATRICES_DOWN; i++) {
            int row = first_pixel(place, i);
            SumMatrix input_sums, input_zero_points;
            RealMatrix input_scales;
            LOAD_ROWS(input_sums, SUMS);
            LOAD_ROWS(input_zero_points, ZERO_POINTS);
            LOAD_ROWS(input_scales, SCALES);
            int at = i * MATRICES_ACROSS + j;
            RealMatrix products = RealMatrix(sums[at] - input_zero_points * weight_sums -
                                             input_sums * weight_zero_points);
            totals[at] +=
                (products * weight_scales + RealMatrix(input_sums) * offsets) * input_scales;
        }
    }
}

void end_sums(Tile tile) {
}
