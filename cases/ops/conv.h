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

#define QC_CONV_OPTIONS                                                                            \
    (QC_BIT(QC_OPTION_ACCUMULATORS) | QC_BIT(QC_OPTION_NO_BIAS) | QC_BIT(QC_OPTION_WHOLE_BIAS) |   \
     QC_BIT(QC_OPTION_RELU) | QC_BIT(QC_OPTION_REPEAT))
#define QC_CONV_SCHEMES                                                                            \
    (QC_CHAIN_SCHEMES | QC_SCHEME_UINT8_INPUT | QC_SCHEME_UINT8_OUTPUT | QC_FLOAT_OUTPUTS)
#define QC_CONV_DATA                                                                               \
    (QC_BIT(QC_DATA_EXACT) | QC_BIT(QC_DATA_CLOSE) | QC_BIT(QC_DATA_RUNS) | QC_BIT(QC_DATA_PEAK) | \
     QC_BIT(QC_DATA_CANCEL) | QC_BIT(QC_DATA_SATURATE) | QC_BIT(QC_DATA_HALVES) |                  \
     QC_BIT(QC_DATA_THRESHOLD) | QC_BIT(QC_DATA_BOUNDS) | QC_BIT(QC_DATA_EXTREME) |                \
     QC_BIT(QC_DATA_BESIDE))

/* Adds a conv stage by the case's kernel, with its weights and its output. */
qc_stage *qc_conv_add_stage(qc_case *built, const qc_shape *shape, const qc_tensor *input,
                            qc_layout output_layout);

qc_type qc_conv_output_type(const qc_spec *spec);

bool qc_conv_normalize(qc_spec *spec, qc_error *error);
void qc_conv_facets(const qc_spec *spec, qc_facets facets);

/* Those of its facets that tell what becomes of the accumulators. */
void qc_conv_result_facets(const qc_spec *spec, qc_facets facets);

#endif
