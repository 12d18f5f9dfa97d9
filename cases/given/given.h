/* Cases whose values are given in a folder of `dump`'s form, and not drawn. Their names end in a
 * hash of those values. */
#ifndef QC_CASES_GIVEN_GIVEN_H
#define QC_CASES_GIVEN_GIVEN_H

#include "cases/case.h"
#include "cases/given/keys_json.h"

#define QC_GIVEN_MOST_BIAS 0x1p30
/* Of a dynquant's input, for fp16 to hold any scale of it. */
#define QC_GIVEN_MOST_FOR_HALF_SCALES 0x1p22

/* A folder's problem. It points into itself, so it stays where it was read. */
typedef struct qc_given {
    qc_kernel kernel;   /* stands for any of the op */
    qc_case whole;      /* of one stage, with the values of its inputs */
    bool whole_bias;    /* as fp32, the bias is one for QC_KERNEL_WHOLE_BIAS */
    bool large_results; /* scaled in fixed point, some could pass int32 */
    bool off_centre;    /* some zero point of a linear's input is not the middle of its type */
    /* Masks of qc_scheme: those that the values cannot do without, that they do not allow, and
     * that the dumped case promised of them. */
    uint32_t needed, impossible, named_properties;
    /* Of the case that was dumped, where that had this op: "op.kernel.layouts.". Or empty. */
    char dumped_as[QC_NAME_CAPACITY];
    bool stale_inverse; /* output_inv_scale is not the inverse of output_scale, which counts */
} qc_given;

/* Refuses all that lies outside the limits of docs/numerics.md. An error names its file. Free it
 * whatever the outcome. */
bool qc_given_read(const char *folder, qc_given *given, qc_error *error);
void qc_given_free(qc_given *given);

/* The problem on each kernel that takes it, the dumped case first. A kernel gets one pair of
 * layouts, unless all are wanted. False if none takes it; the error says why. */
bool qc_given_generate(const qc_given *given, const qc_catalogue *catalogue, bool every_layout,
                       qc_spec_sink *sink, void *user, qc_error *error);

/* Gives the values to a spec that was parsed from a name. Refuses a name of another problem. */
bool qc_given_attach(const qc_given *given, qc_spec *spec, qc_error *error);

#endif
