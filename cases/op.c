#include "cases/op.h"

#include "ref/op.h"

const qc_case_op *const qc_case_ops[] = {
    &qc_case_pack,     &qc_case_unpack,   &qc_case_repack,
    &qc_case_prepack,  &qc_case_quantize, &qc_case_dequantize,
    &qc_case_im2col,   &qc_case_conv,     &qc_case_float_conv,
    &qc_case_add,      &qc_case_chain,    &qc_case_probe,
    &qc_case_program,  &qc_case_deconv,   &qc_case_linear,
    &qc_case_dynquant, &qc_case_pack4,    NULL,
};

qc_strings qc_case_op_names(bool only_compiler_tests) {
    qc_strings names = {0};
    for (const qc_case_op *const *op = qc_case_ops; *op; op++) {
        if (!only_compiler_tests || (*op)->tests_compiler) {
            qc_strings_add(&names, (*op)->name);
        }
    }
    return names;
}

const qc_case_op *qc_case_op_of(qc_op kernel_op) {
    const qc_case_op *const *op = qc_case_ops;
    while (*op && (*op)->kernel_op != kernel_op) {
        op++;
    }
    return *op;
}

bool qc_spec_tests_compiler(const qc_spec *spec) {
    return spec->op->tests_compiler;
}

bool qc_spec_is_linear(const qc_spec *spec) {
    return spec->op->has_filters && qc_ref_op_of(spec->op->kernel_op)->has_rows;
}
