#include "cases/spec.h"

const char *qc_option_name(qc_option option) {
    static const char *const names[QC_OPTION_COUNT] = {
        [QC_OPTION_F16] = "f16",          [QC_OPTION_WINDOW_ORDER] = "window",
        [QC_OPTION_PADDED_TAPS] = "taps", [QC_OPTION_ACCUMULATORS] = "acc",
        [QC_OPTION_CONSTANT_B] = "const", [QC_OPTION_ALPHA] = "alpha",
        [QC_OPTION_NO_BIAS] = "nobias",   [QC_OPTION_WHOLE_BIAS] = "wholebias",
        [QC_OPTION_RELU] = "relu",        [QC_OPTION_REUSE] = "reuse",
        [QC_OPTION_ALIAS] = "alias",      [QC_OPTION_SUBMITS] = "submits",
        [QC_OPTION_REPEAT] = "repeat",    [QC_OPTION_DYNAMIC] = "dynamic",
    };
    return names[option];
}

const char *qc_data_name(qc_data data) {
    static const char *const names[QC_DATA_COUNT] = {
        "random", "exact",     "close",  "runs",    "peak",   "cancel",   "saturate", "tiny",
        "halves", "threshold", "bounds", "extreme", "beside", "infinite", "rows"};
    return names[data];
}

const char *qc_recipe_name(qc_recipe recipe) {
    static const char *const names[QC_RECIPE_COUNT] = {"", "floats", "stack", "residual", "funnel"};
    return names[recipe];
}
