/* The schemes of a case: their names, which go together, and which a kernel takes. */
#ifndef QC_CASES_SCHEMES_H
#define QC_CASES_SCHEMES_H

#include "cases/op.h"

#define QC_SCHEME_COUNT 27
#define QC_SCHEME_GROUP_COUNT 14

#define QC_FLOAT_OUTPUTS (QC_SCHEME_F32_OUTPUT | QC_SCHEME_F16_OUTPUT)
/* Those that every op with 8-bit activations has. */
#define QC_ACTIVATION_SCHEMES (QC_SCHEME_UINT8 | QC_SCHEME_SYMMETRIC)

/* The sizes of a linear's groups are its multiples, up to the greatest. */
#define QC_GROUP_STEP 32
#define QC_GREATEST_GROUP 256

/* Of the lowest scheme in the mask, as names spell it. */
const char *qc_scheme_name(uint32_t scheme);

/* Sets of schemes that exclude each other. Ends with 0. */
extern const uint32_t qc_scheme_groups[QC_SCHEME_GROUP_COUNT + 1];

static inline uint32_t qc_kernel_schemes(const qc_kernel *kernel) {
    return kernel->schemes | kernel->required_schemes;
}

/* A mask of QC_BIT(size / QC_GROUP_STEP). */
uint32_t qc_kernel_group_sizes(const qc_kernel *kernel);

/* What the depth must be a multiple of, for no group and no block to be cut short. */
int32_t qc_whole_groups_multiple(uint32_t schemes, uint32_t group_size);

/* The types of a case's 8-bit tensors, where those are its input, its output or its weights. */
qc_type qc_input_type(uint32_t schemes);
qc_type qc_output_type(uint32_t schemes);
qc_type qc_weight_type(uint32_t schemes);

/* Those that would have no tensor or step to apply to, in this case with these schemes. */
uint32_t qc_schemes_meaningless(const qc_spec *spec, uint32_t schemes);

/* Drops those that mean nothing beside the other options, and refuses those that contradict. */
bool qc_schemes_normalize(qc_spec *spec, qc_error *error);

/* Changes the schemes, moves given zero points along with their types, and drops the options and
 * the data that the new schemes rule out. Sums in floats get a float output. */
void qc_spec_set_schemes(qc_spec *spec, uint32_t schemes);

/* Adds those that the kernel needs. */
void qc_spec_suit_schemes(qc_spec *spec);

/* Whether the stage has a scheme that the kernel does not take, or lacks one that it needs. */
bool qc_schemes_refused(const qc_kernel *kernel, const qc_stage *stage, qc_error *error);

/* For a stage beside the one that a case names: a kernel with its layouts and its schemes, or NULL.
 * It is the oldest, so that a new kernel never changes what a released name runs. */
const qc_kernel *qc_kernel_for_stage(const qc_catalogue *catalogue, qc_op op,
                                     const qc_stage *stage);

#endif
