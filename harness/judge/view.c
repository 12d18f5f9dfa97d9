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

static json_t *window_parameters(const qc_stage *stage) {
    const qc_window height = stage->height;
    const qc_window width = stage->width;
    return json_pack("{s:i, s:[ii], s:[ii], s:[ii], s:[iiii]}", "groups", stage->groups, "window",
                     height.taps, width.taps, "stride", height.stride, width.stride, "dilation",
                     height.dilation, width.dilation, "padding", height.pad_before,
                     width.pad_before, height.pad_after, width.pad_after);
}

json_t *qc_trial_parameters(const qc_trial *trial) {
    const qc_stage *stage = shown(trial);
    const qc_tensor *input = stage->input;
    const qc_tensor *output = stage->output;
    const qc_op op = stage->kernel->op;
    json_t *all = json_pack("{s:s, s:i, s:s, s:s, s:s, s:s}", "op", qc_op_name(op), "stage",
                            trial->shown_stage + 1, "input_layout", qc_layout_name(input->layout),
                            "output_layout", qc_layout_name(output->layout), "input_type",
                            qc_type_name(input->type), "output_type", qc_type_name(output->type));
    if (stage->weights || op == QC_OP_IM2COL) {
        json_object_update_new(all, window_parameters(stage));
    }
    if (op == QC_OP_CONV || op == QC_OP_ADD || op == QC_OP_DEQUANTIZE) {
        json_object_set_new(all, "input_scale", json_real(input->scale));
    }
    if (op == QC_OP_CONV || op == QC_OP_ADD || op == QC_OP_DEQUANTIZE || op == QC_OP_IM2COL) {
        json_object_set_new(all, "input_zero_point", json_integer(input->zero_point));
    }
    if (qc_stage_quantizes(stage)) {
        json_object_update_new(all, json_pack("{s:f, s:f, s:i}", "output_scale", output->scale,
                                              "output_inv_scale", output->inverse_scale,
                                              "output_zero_point", output->zero_point));
    }
    if (op == QC_OP_CONV) {
        json_object_set_new(all, "activation", json_string(stage->relu ? "relu" : "none"));
    }
    if (stage->input_b) {
        json_object_update_new(all, json_pack("{s:f, s:i, s:f}", "input_b_scale",
                                              stage->input_b->scale, "input_b_zero_point",
                                              stage->input_b->zero_point, "alpha", stage->alpha));
    }
    return all;
}
