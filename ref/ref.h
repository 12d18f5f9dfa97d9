/* The reference: for each output element of a stage, every answer that Vulkan allows. */
#ifndef QC_REF_REF_H
#define QC_REF_REF_H

#include "ref/layout.h"

/* Two arrays of an output's values (layout.h). Both ends are accepted. */
typedef struct qc_range {
    void *lowest, *highest;
} qc_range;

/* Fills the range from the stage's inputs, whose values are indexed by tensor. It reads no tensor's
 * `data`. False means out of memory. */
typedef bool qc_ref_predictor(const qc_stage *stage, void *const *values, qc_range range);

qc_ref_predictor qc_ref_predict;

/* By op. Each reads the tier and the tie rule from the stage's kernel. */
qc_ref_predictor qc_ref_copy, qc_ref_prepack, qc_ref_quantize, qc_ref_dequantize, qc_ref_im2col,
    qc_ref_conv, qc_ref_float_conv, qc_ref_add;

const char *qc_op_name(qc_op op);

/* One of the values, widened. */
double qc_value_at(qc_type type, const void *values, size_t index);

/* Within the range, or zero where the range holds a denormal that may be flushed. */
bool qc_range_accepts(qc_type type, double lowest, double highest, double actual);

/* The length of one group's row of products in that order, with the lanes that round it up. */
size_t qc_depth_length(qc_depth_order order, size_t channels, size_t taps);

#endif
