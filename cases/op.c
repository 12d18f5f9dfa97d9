/* The table of ops, and the words that names are made of. */
#include "cases/op.h"

#include <string.h>

const qc_case_op *const qc_case_ops[] = {
    &qc_case_pack,
    &qc_case_unpack,
    &qc_case_repack,
    &qc_case_prepack,
    &qc_case_quantize,
    &qc_case_dequantize,
    &qc_case_im2col,
    &qc_case_conv,
    &qc_case_float_conv,
    &qc_case_add,
    &qc_case_chain,
    &qc_case_probe,
    NULL,
};

const qc_case_op *qc_case_op_of(qc_op kernel_op) {
    const qc_case_op *const *op = qc_case_ops;
    while (*op && (*op)->kernel_op != kernel_op) {
        op++;
    }
    return *op;
}

const char *qc_option_name(qc_option option) {
    static const char *const names[QC_OPTION_COUNT] = {
        [QC_OPTION_F16] = "f16",          [QC_OPTION_WINDOW_ORDER] = "window",
        [QC_OPTION_PADDED_TAPS] = "taps", [QC_OPTION_ACCUMULATORS] = "acc",
        [QC_OPTION_CONSTANT_B] = "const", [QC_OPTION_ALPHA] = "alpha",
        [QC_OPTION_NO_BIAS] = "nobias",   [QC_OPTION_WHOLE_BIAS] = "wholebias",
        [QC_OPTION_RELU] = "relu",        [QC_OPTION_REUSE] = "reuse",
        [QC_OPTION_ALIAS] = "alias",      [QC_OPTION_SUBMITS] = "submits",
        [QC_OPTION_REPEAT] = "repeat",
    };
    return names[option];
}

const char *qc_data_name(qc_data data) {
    static const char *const names[QC_DATA_COUNT] = {"random", "exact",  "close",    "runs",
                                                     "peak",   "cancel", "saturate", "tiny"};
    return names[data];
}

const char *qc_recipe_name(qc_recipe recipe) {
    static const char *const names[QC_RECIPE_COUNT] = {"", "floats", "stack", "residual", "funnel"};
    return names[recipe];
}
