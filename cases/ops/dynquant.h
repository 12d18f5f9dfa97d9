/* The part of dynquant that a linear with the option `dynamic` starts with. */
#ifndef QC_CASES_OPS_DYNQUANT_H
#define QC_CASES_OPS_DYNQUANT_H

#include "cases/case.h"

/* The tensor of scales (QC_TYPE_F32) or of zero points for that quantized one, as the case's
 * schemes have it. */
qc_tensor qc_block_values(const qc_spec *spec, const qc_tensor *quantized, qc_role role,
                          qc_type type);

/* Adds the steps of one stage with its outputs, and gives the last. With a NULL kernel it takes the
 * catalogue's oldest that fits. */
const qc_stage *qc_dynquant_add_stage(qc_case *built, const qc_kernel *kernel,
                                      const qc_tensor *input, qc_layout output_layout);

#endif
