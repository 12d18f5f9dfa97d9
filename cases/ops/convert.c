/* The ops that take one tensor to another of the same sizes. */
#include "cases/data/data.h"
#include "cases/ops/plain.h"

static void build(qc_case *built) {
    const qc_spec *spec = &built->spec;
    const qc_op op = spec->op->kernel_op;
    const qc_type from = op == QC_OP_QUANTIZE ? qc_float_type(spec) : QC_TYPE_I8;
    const qc_type to = op == QC_OP_DEQUANTIZE ? qc_float_type(spec) : QC_TYPE_I8;
    const qc_tensor *input = qc_case_add_tensor(
        built, "input", qc_input_tensor(&spec->shape, QC_ROLE_INPUT, from, spec->input_layout));
    const qc_tensor *output = qc_case_add_tensor(
        built, "output", qc_input_tensor(&spec->shape, QC_ROLE_OUTPUT, to, spec->output_layout));
    qc_case_add_stage(built, spec->kernel, input, output);
}

#define CONVERSION(op_name, op)                                                                    \
    QC_PLAIN_OP_MEMBERS, .name = (op_name), .kernel_op = (op), .layout_count = 2, .build = build,  \
                         .kinds = qc_plain_kinds, .facets = qc_plain_facets,                       \
                         .describe = qc_plain_describe

#define MOVE(op_name, op)                                                                          \
    CONVERSION(op_name, op), .options = QC_BIT(QC_OPTION_REPEAT), .data = QC_BIT(QC_DATA_RUNS),    \
                             .fill = qc_fill_codes

const qc_case_op qc_case_pack = {MOVE("pack", QC_OP_PACK)};
const qc_case_op qc_case_unpack = {MOVE("unpack", QC_OP_UNPACK)};
const qc_case_op qc_case_repack = {MOVE("repack", QC_OP_REPACK)};

const qc_case_op qc_case_quantize = {
    CONVERSION("quantize", QC_OP_QUANTIZE),
    .options = QC_BIT(QC_OPTION_F16) | QC_BIT(QC_OPTION_REPEAT),
    .data = QC_BIT(QC_DATA_EXACT) | QC_BIT(QC_DATA_CLOSE) | QC_BIT(QC_DATA_SATURATE) |
            QC_BIT(QC_DATA_TINY),
    .has_output_zero_point = true,
    .fill = qc_fill_quantize,
};

/* Within the scales' bounds only an fp16 result can be a denormal. */
static bool settle_dequantize(qc_spec *spec, qc_message *message) {
    (void)message;
    spec->options |= spec->data == QC_DATA_TINY ? QC_BIT(QC_OPTION_F16) : 0;
    return true;
}

const qc_case_op qc_case_dequantize = {
    CONVERSION("dequantize", QC_OP_DEQUANTIZE),
    .options = QC_BIT(QC_OPTION_F16) | QC_BIT(QC_OPTION_REPEAT),
    .data = QC_BIT(QC_DATA_EXACT) | QC_BIT(QC_DATA_RUNS) | QC_BIT(QC_DATA_TINY),
    .has_input_zero_point = true,
    .settle = settle_dequantize,
    .fill = qc_fill_dequantize,
};
