/* The host's side of shaders/linear/problem.glsl, and what the rows of this folder share. */
#ifndef QC_GPU_KERNELS_LINEAR_PROBLEM_H
#define QC_GPU_KERNELS_LINEAR_PROBLEM_H

#include "gpu/kernels/rows.h"

/* Every row starts on a word in these. A plain layout needs QC_NARROW_STORAGE. */
#define QC_ROW_LAYOUTS (QC_BIT(QC_LAYOUT_4W) | QC_BIT(QC_LAYOUT_4H4W))
#define QC_NARROW_STORAGE (QC_FEATURE(STORAGE_8BIT) | QC_FEATURE(STORAGE_16BIT))

#define QC_NIBBLE_SCHEMES (QC_SCHEME_INT4_WEIGHTS | QC_SCHEME_UINT4_WEIGHTS)
#define QC_WEIGHT_ZERO_POINT_SCHEMES (QC_SCHEME_WEIGHT_ZERO_POINT | QC_SCHEME_CHANNEL_ZERO_POINTS)
#define QC_FLOAT_INPUT_SCHEMES (QC_SCHEME_F32_INPUT | QC_SCHEME_F16_INPUT)
#define QC_FLOAT_OUTPUT_SCHEMES (QC_SCHEME_F32_OUTPUT | QC_SCHEME_F16_OUTPUT)
#define QC_INPUT_SCALE_SCHEMES (QC_SCHEME_ROW_SCALES | QC_SCHEME_BLOCK_SCALES)

/* What every kernel with float sums takes, whatever the width of its weights. */
#define QC_GROUP_SCHEMES                                                                           \
    (QC_SCHEME_WEIGHT_GROUPS | QC_SCHEME_F16_SCALES | QC_WEIGHT_ZERO_POINT_SCHEMES |               \
     QC_SCHEME_WEIGHT_OFFSETS | QC_SCHEME_BATCHED_WEIGHTS | QC_SCHEME_SIGNED_SCALES)
#define QC_ANY_WEIGHT_SCHEMES                                                                      \
    (QC_GROUP_SCHEMES | QC_NIBBLE_SCHEMES | QC_SCHEME_HIGH_NIBBLE_FIRST | QC_SCHEME_UINT8_WEIGHTS)

/* Every multiple of 32 up to 256. */
#define QC_ALL_GROUP_SIZES (QC_BIT(9) - QC_BIT(1))

typedef struct qc_row_view {
    uint32_t matrix, four_rows, row, four_columns;
} qc_row_view;

typedef struct qc_row_problem {
    struct {
        qc_row_view source;
        uint32_t matrix_rows, rows, span, depth, outputs, depth_quads, blocks, groups, group_blocks;
        int32_t scales_start, zero_points_start, offsets_start, sums_start, biases_start;
        int32_t weight_zero_point;
        uint32_t weight_sign_bit, source_flip;
        int32_t source_zero_point;
        float source_scale;
        uint32_t row_scales, row_scales_are_half, source_is_half, source_is_aligned;
        uint32_t has_source_zero_points, has_source_table;
        uint32_t scales_are_half, has_nibbles, high_nibble_first;
    } push;
    struct {
        qc_row_view target;
        uint32_t target_type, target_flip;
        int32_t target_zero_point, target_least, target_most;
        uint32_t relu, has_whole_bias, is_symmetric;
    } rest;
} qc_row_problem;

/* All that follows from the stage's input and output. qc_constants_upload adds the weights' part.
 */
qc_row_problem qc_row_problem_of(const qc_stage *stage);

/* The shaders count elements in an int, and padding can give a tensor more than a name may have. */
bool qc_rows_fit(const qc_stage *stage, qc_error *error);

/* The push constants, and bindings 0 to 2: the uniform buffer, the output and the input. */
qc_dispatch qc_row_dispatch(qc_builder *builder, const qc_stage *stage,
                            const qc_row_problem *problem, qc_job_pipeline pipeline);

/* How many indices locate_tile() of the shaders takes. */
uint64_t qc_row_tiles(const qc_row_problem *problem, uint32_t tile_rows, uint32_t tile_outputs);

/* Runs the pass that finds each block's scale, zero point and sum for a product's dispatch, and
 * returns that table. */
qc_binding qc_source_table(qc_builder *builder, const qc_stage *stage,
                           const qc_row_problem *problem, const qc_dispatch *product);

#endif
