/* One stage of a trial as arrays and parameters, for `dump`. */
#include "harness/judge/compare.h"
#include "harness/judge/state.h"

static const qc_stage *shown(const qc_trial *trial) {
    return &trial->built.stages[trial->shown_stage];
}

bool qc_trial_arrays(const qc_trial *trial, qc_trial_array_sink *sink, void *user) {
    const qc_stage *stage = shown(trial);
    const qc_range range = trial->built.ranges[trial->shown_stage];
    const struct {
        const char *name;
        const qc_tensor *tensor;
        const void *values; /* NULL for the tensor's own */
    } arrays[] = {
        {"input", stage->input, NULL},
        {"input_b", stage->input_b, NULL},
        {"weights", stage->weights, NULL},
        {"weight_scales", stage->weight_scales, NULL},
        {"bias", stage->bias, NULL},
        {"expected_lo", stage->output, range.lowest},
        {"expected_hi", stage->output, range.highest},
        {"actual", stage->output, trial->actual[trial->shown_stage]},
    };
    for (size_t index = 0; index < sizeof arrays / sizeof *arrays; index++) {
        const qc_tensor *tensor = arrays[index].tensor;
        if (!tensor) {
            continue;
        }
        const bool by_channel = tensor == stage->weight_scales || tensor == stage->bias;
        const qc_trial_array array = {
            .name = arrays[index].name,
            .type = tensor->type == QC_TYPE_F16 ? QC_TYPE_F32 : tensor->type,
            .rank = by_channel ? 1 : 4,
            .shape = {by_channel ? tensor->w : tensor->n, tensor->c, tensor->h, tensor->w},
            .values =
                arrays[index].values ? arrays[index].values : trial->built.values[tensor->index]};
        if (!sink(user, &array)) {
            return false;
        }
    }
    return true;
}

const qc_tensor *qc_trial_output(const qc_trial *trial) {
    return shown(trial)->output;
}

#define TEXT(name, value) sink(user, &(qc_parameter){.key = (name), .text = (value)})
#define REAL(name, value) sink(user, &(qc_parameter){.key = (name), .real = (value)})
#define INTEGERS(name, count, ...)                                                                 \
    sink(user, &(qc_parameter){.key = (name), .integers = {__VA_ARGS__}, .integer_count = (count)})

static void window_parameters(const qc_stage *stage, qc_parameter_sink *sink, void *user) {
    const qc_window height = stage->height;
    const qc_window width = stage->width;
    INTEGERS("groups", 1, stage->groups);
    INTEGERS("window", 2, height.taps, width.taps);
    INTEGERS("stride", 2, height.stride, width.stride);
    INTEGERS("dilation", 2, height.dilation, width.dilation);
    INTEGERS("padding", 4, height.pad_before, width.pad_before, height.pad_after, width.pad_after);
}

void qc_trial_parameters(const qc_trial *trial, qc_parameter_sink *sink, void *user) {
    const qc_stage *stage = shown(trial);
    const qc_tensor *input = stage->input;
    const qc_tensor *output = stage->output;
    const qc_op op = stage->kernel->op;
    TEXT("op", qc_op_name(op));
    INTEGERS("stage", 1, trial->shown_stage + 1);
    TEXT("input_layout", qc_layout_name(input->layout));
    TEXT("output_layout", qc_layout_name(output->layout));
    TEXT("input_type", qc_type_name(input->type));
    TEXT("output_type", qc_type_name(output->type));
    if (stage->weights || op == QC_OP_IM2COL) {
        window_parameters(stage, sink, user);
    }
    if (op == QC_OP_CONV || op == QC_OP_ADD || op == QC_OP_DEQUANTIZE) {
        REAL("input_scale", input->scale);
    }
    if (op == QC_OP_CONV || op == QC_OP_ADD || op == QC_OP_DEQUANTIZE || op == QC_OP_IM2COL) {
        INTEGERS("input_zero_point", 1, input->zero_point);
    }
    if (qc_stage_quantizes(stage)) {
        REAL("output_scale", output->scale);
        REAL("output_inv_scale", output->inverse_scale);
        INTEGERS("output_zero_point", 1, output->zero_point);
    }
    if (op == QC_OP_CONV) {
        TEXT("activation", stage->relu ? "relu" : "none");
    }
    if (stage->input_b) {
        REAL("input_b_scale", stage->input_b->scale);
        INTEGERS("input_b_zero_point", 1, stage->input_b->zero_point);
        REAL("alpha", stage->alpha);
    }
}
