/* The parts of conv that a chain is made of, and that linear shares. */
#ifndef QC_CASES_OPS_CONV_H
#define QC_CASES_OPS_CONV_H

#include "cases/case.h"
#include "cases/schemes.h"

/* Those of conv's schemes that the stages of a chain can all have. */
#define QC_CHAIN_SCHEMES                                                                           \
    (QC_ACTIVATION_SCHEMES | QC_SCHEME_UINT8_WEIGHTS | QC_SCHEME_WEIGHT_ZERO_POINT |               \
     QC_SCHEME_CHANNEL_ZERO_POINTS | QC_SCHEME_SYMMETRIC_WEIGHTS | QC_SCHEME_ONE_WEIGHT_SCALE |    \
     QC_SCHEME_INT32_BIAS | QC_SCHEME_CLAMP)

/* Adds a conv stage by the case's kernel, with its weights and its output. */
qc_stage *qc_conv_add_stage(qc_case *built, const qc_shape *shape, const qc_tensor *input,
                            qc_layout output_layout);

qc_type qc_conv_output_type(const qc_spec *spec);

bool qc_conv_normalize(qc_spec *spec, qc_error *error);
void qc_conv_facets(const qc_spec *spec, qc_facets facets);

/* Those of its facets that tell what becomes of the accumulators. */
void qc_conv_result_facets(const qc_spec *spec, qc_facets facets);

#endif
