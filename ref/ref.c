#include "ref/ref.h"

#include "ref/floats.h"
#include "ref/probes/probes.h"

static const struct {
    const char *name;
    qc_ref_predictor *predict;
} ops[] = {
    [QC_OP_PACK] = {"pack", qc_ref_copy},
    [QC_OP_UNPACK] = {"unpack", qc_ref_copy},
    [QC_OP_REPACK] = {"repack", qc_ref_copy},
    [QC_OP_PREPACK] = {"prepack", qc_ref_prepack},
    [QC_OP_QUANTIZE] = {"quantize", qc_ref_quantize},
    [QC_OP_DEQUANTIZE] = {"dequantize", qc_ref_dequantize},
    [QC_OP_IM2COL] = {"im2col", qc_ref_im2col},
    [QC_OP_CONV] = {"conv", qc_ref_conv},
    [QC_OP_FCONV] = {"fconv", qc_ref_float_conv},
    [QC_OP_ADD] = {"add", qc_ref_add},
    [QC_OP_PROBE] = {"probe", qc_ref_probe},
};

bool qc_ref_predict(const qc_stage *stage, void *const *values, qc_range range) {
    return ops[stage->kernel->op].predict(stage, values, range);
}

const char *qc_op_name(qc_op op) {
    return ops[op].name;
}

double qc_value_at(qc_type type, const void *values, size_t index) {
    if (type == QC_TYPE_I8) {
        return ((const int8_t *)values)[index];
    }
    if (type == QC_TYPE_I32) {
        return ((const int32_t *)values)[index];
    }
    return ((const float *)values)[index];
}

bool qc_range_accepts(qc_type type, double lowest, double highest, double actual) {
    if (actual >= lowest && actual <= highest) {
        return true;
    }
    return actual == 0 && qc_type_is_float(type) &&
           (qc_float_is_tiny(lowest, type) || qc_float_is_tiny(highest, type));
}
