/* The operands of linear, and its definition. Rows are counted through the whole batch. */
#ifndef QC_REF_MATRICES_H
#define QC_REF_MATRICES_H

#include "ref/layout.h"

#define QC_4BIT_WEIGHTS (QC_SCHEME_INT4_WEIGHTS | QC_SCHEME_UINT4_WEIGHTS)
#define QC_FLOAT_INPUTS (QC_SCHEME_F32_INPUT | QC_SCHEME_F16_INPUT)
#define QC_INPUT_SCALES (QC_SCHEME_ROW_SCALES | QC_SCHEME_BLOCK_SCALES)

/* With one of these a linear sums in floats. Without, it has a conv's arithmetic. */
#define QC_FLOAT_SUMS                                                                              \
    (QC_4BIT_WEIGHTS | QC_FLOAT_INPUTS | QC_INPUT_SCALES | QC_SCHEME_WEIGHT_GROUPS |               \
     QC_SCHEME_F16_SCALES | QC_SCHEME_WEIGHT_OFFSETS)

/* The least code that weights of these schemes have, and how many codes there are. */
int32_t qc_weight_least(uint32_t schemes);
int32_t qc_weight_levels(uint32_t schemes);

/* That of weights for which the schemes give none. */
int32_t qc_plain_weight_zero_point(uint32_t schemes);

/* The bytes that hold one row of weights. */
size_t qc_weight_row_bytes(uint32_t schemes, size_t depth);

int32_t qc_weight_code(uint32_t schemes, const uint8_t *row, size_t k);
void qc_weight_code_set(uint32_t schemes, uint8_t *row, size_t k, int32_t code);

/* How many consecutive elements of a row share a scale. */
size_t qc_weight_group_size(const qc_stage *stage);
size_t qc_block_size(const qc_stage *stage);

/* An element of a tensor that the stage may lack. */
double qc_value_or(const qc_tensor *tensor, void *const *values, size_t index, double otherwise);

/* What turns codes into real numbers: (code - zero_point) * scale + offset. */
typedef struct qc_quantization {
    double zero_point, scale, offset;
} qc_quantization;

qc_quantization qc_input_quantization(const qc_stage *stage, void *const *values, size_t row,
                                      size_t block);
qc_quantization qc_weight_quantization(const qc_stage *stage, void *const *values, size_t output,
                                       size_t group);

/* The weights that this row of the input meets for that output. */
uint8_t *qc_weight_row(const qc_stage *stage, void *const *values, size_t row, size_t output);

/* The real number at that place of the input. */
double qc_linear_input(const qc_stage *stage, void *const *values, size_t row, size_t k);

/* The definition: a plain loop for one result, before the bias. */
double qc_linear_one(const qc_stage *stage, void *const *values, size_t row, size_t output);

#endif
