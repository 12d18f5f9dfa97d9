/* The reference: what each op reads, and every answer that Vulkan allows it to give. */
#ifndef QC_REF_OP_H
#define QC_REF_OP_H

#include "ref/range.h"

/* The parameters of a stage that an op's result depends on, beside its tensors' values. */
typedef enum qc_op_use {
    QC_USES_WINDOW = 1 << 0, /* groups, height and width */
    QC_USES_INPUT_SCALE = 1 << 1,
    QC_USES_INPUT_ZERO_POINT = 1 << 2,
    QC_USES_QUANTIZER = 1 << 3,      /* an 8-bit output's scale and zero point, and the tie rule */
    QC_USES_ACTIVATION = 1 << 4,     /* relu */
    QC_USES_SECOND_OPERAND = 1 << 5, /* input_b's scale and zero point, and alpha */
    QC_USES_MULTIPLIER_BITS = 1 << 6
} qc_op_use;

/* All that the judge knows of an op. */
typedef struct qc_ref_op {
    const char *name;
    uint32_t uses; /* a mask of qc_op_use */
    /* Fills the range from the stage's inputs, whose values are indexed by tensor, and from its
     * kernel's tier and tie rule. It reads no tensor's `data`. False means out of memory. */
    bool (*predict)(const qc_stage *stage, void *const *values, qc_range range);
    /* Optional, for an 8-bit output whose range can hold values that no evaluation gives. It is
     * asked of an element whose range has three or more, and adds the intervals that are accepted,
     * or none if the whole range is. */
    void (*split)(const qc_stage *stage, void *const *values, size_t index, qc_answers *answers);
    /* Optional: whether every element has one answer. Both ends are then one array. */
    bool (*has_one_answer)(const qc_stage *stage);
    /* Needed where `predict` allocates: the most that it holds. */
    size_t (*scratch_bytes)(const qc_stage *stage);
    /* The output is a row of unrelated results, so where the wrong ones lie shows no cause. */
    bool has_unrelated_outputs;
    bool is_transposed; /* its window steps through the input, and its taps land on the output */
    /* Its tensors are matrices, whose rows lie along h. What is a conv's channel lies along w. */
    bool has_rows;
} qc_ref_op;

/* A `has_one_answer` that is true of every stage. */
bool qc_always_one_answer(const qc_stage *stage);

extern const qc_ref_op qc_ref_pack, qc_ref_unpack, qc_ref_repack, qc_ref_prepack, qc_ref_quantize,
    qc_ref_dequantize, qc_ref_im2col, qc_ref_conv, qc_ref_float_conv, qc_ref_add, qc_ref_probe,
    qc_ref_program, qc_ref_deconv, qc_ref_linear, qc_ref_dynquant, qc_ref_pack4;

/* NULL for a number that is no op. */
const qc_ref_op *qc_ref_op_of(qc_op op);

const char *qc_op_name(qc_op op);
bool qc_op_is_transposed(qc_op op);
bool qc_stage_uses(const qc_stage *stage, qc_op_use use);

/* Whether it multiplies rows by a matrix of weights. */
bool qc_stage_is_linear(const qc_stage *stage);

/* Whether the stage rounds and clamps to 8 bits. */
bool qc_stage_quantizes(const qc_stage *stage);

/* A stage with several outputs is judged as a step for each: a copy of it with that `output`, in
 * which the earlier outputs are inputs. Only the last step is a stage that a backend sees. */
static inline bool qc_stage_is_early_step(const qc_stage *stage) {
    return stage->output == stage->output_scales || stage->output == stage->output_zero_points;
}

/* The codes at which such a stage saturates, apart from ReLU. */
qc_interval qc_stage_bounds(const qc_stage *stage);

/* Room for the range of the stage's output. False means out of memory; free it all the same. */
bool qc_range_allocate(const qc_stage *stage, qc_range *range);
size_t qc_range_bytes(const qc_stage *stage);

size_t qc_ref_scratch_bytes(const qc_stage *stage);

/* The `predict` of the stage's op. */
bool qc_ref_predict(const qc_stage *stage, void *const *values, qc_range range);

/* What one element may be: its range as the op splits it, and 0 where the range holds a denormal,
 * which may be flushed. */
qc_answers qc_ref_answers(const qc_stage *stage, void *const *values, qc_range range, size_t index);

/* For a conv that has `columns`: the im2col stage that should have written them. */
qc_stage qc_columns_stage(const qc_stage *conv);

#endif
