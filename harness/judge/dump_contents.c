/* One stage of a trial as arrays and parameters, for `dump`. */
#include "cases/schemes.h"
#include "harness/judge/compare.h"
#include "harness/judge/trial.h"
#include "harness/judge/trial_state.h"
#include "ref/matrices.h"

#include <string.h>

static const qc_stage *shown(const qc_trial *trial) {
    return &trial->built.stages[trial->shown_stage];
}

static bool give_array(const char *name, const qc_tensor *tensor, uint32_t rank, const void *values,
                       qc_trial_array_sink *sink, void *user) {
    qc_trial_array array = {.name = name,
                            .type = tensor->type == QC_TYPE_F16 ? QC_TYPE_F32 : tensor->type,
                            .rank = rank,
                            .values = values};
    const uint32_t sizes[] = {tensor->n, tensor->c, tensor->h, tensor->w};
    memcpy(array.shape, sizes + 4 - rank, rank * sizeof *sizes);
    return sink(user, &array);
}

/* Two arrays cannot say "this or that", so each element keeps the interval nearest to its actual
 * value. Comparing the three arrays then finds just the elements that the judge refused. */
static void keep_nearest_intervals(qc_trial *trial) {
    const qc_stage *stage = shown(trial);
    const qc_range range = trial->built.ranges[trial->shown_stage];
    const qc_comparison comparison = {stage, trial->built.values, range,
                                      trial->buffers.actual[trial->shown_stage]};
    for (size_t index = 0; index < qc_tensor_elements(stage->output); index++) {
        const qc_element element = qc_element_at(&comparison, index);
        qc_value_set(stage->output->type, range.lowest, index, element.lowest);
        qc_value_set(stage->output->type, range.highest, index, element.highest);
    }
}

bool qc_trial_arrays(qc_trial *trial, qc_trial_array_sink *sink, void *user) {
    const qc_case *built = &trial->built;
    const qc_stage *stage = shown(trial);
    for (uint32_t index = 0; index < built->tensor_count; index++) {
        const qc_tensor *tensor = &built->tensors[index];
        const void *values = built->values[index];
        bool given = true;
        if (tensor == stage->input || tensor == stage->input_b) {
            /* In a chain these are labelled as the outputs of earlier stages. */
            given = give_array(tensor == stage->input ? "input" : "input_b", tensor, 4, values,
                               sink, user);
        } else if (tensor == stage->input_scales || tensor == stage->input_zero_points) {
            given = give_array(tensor == stage->input_scales ? "input_scales" : "input_zero_points",
                               tensor, 4, values, sink, user);
        } else if (tensor == stage->output_scales || tensor == stage->output_zero_points) {
            /* What the device chose, and the shown step was judged by. */
            given = tensor->index >= stage->output->index ||
                    give_array(built->labels[index], tensor, 4, values, sink, user);
        } else if (qc_tensor_is_read_only(tensor) &&
                   qc_case_stage_of(built, tensor) == trial->shown_stage) {
            given = give_array(built->labels[index], tensor, tensor->rank, values, sink, user);
        }
        if (!given) {
            return false;
        }
    }
    keep_nearest_intervals(trial);
    const qc_range range = built->ranges[trial->shown_stage];
    return give_array("expected_lo", stage->output, 4, range.lowest, sink, user) &&
           give_array("expected_hi", stage->output, 4, range.highest, sink, user) &&
           give_array("actual", stage->output, 4, trial->buffers.actual[trial->shown_stage], sink,
                      user);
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

static void matrix_parameters(const qc_trial *trial, qc_parameter_sink *sink, void *user) {
    const qc_stage *stage = shown(trial);
    const uint32_t schemes = stage->schemes;
    if (schemes & QC_4BIT_WEIGHTS) {
        TEXT("weight_type", schemes & QC_SCHEME_INT4_WEIGHTS ? "i4" : "u4");
        TEXT("nibble_order", schemes & QC_SCHEME_HIGH_NIBBLE_FIRST ? "high first" : "low first");
    }
    if (stage->group_size) {
        INTEGERS("group_size", 1, stage->group_size);
    }
    if (schemes & QC_SCHEME_F16_SCALES) {
        TEXT("weight_scale_type", qc_type_name(stage->weight_scales->type));
    }
    if (schemes & QC_SCHEME_F16_ACTIVATION_SCALES) {
        TEXT("activation_scale_type", qc_type_name(QC_TYPE_F16));
    }
    if (schemes & QC_SCHEME_BLOCK_SCALES) {
        INTEGERS("block_size", 1, QC_BLOCK_SIZE);
    }
    if (stage->output_scales) {
        TEXT("range", schemes & QC_SCHEME_SYMMETRIC ? "symmetric" : "asymmetric");
        TEXT("code_type", qc_type_name(qc_output_type(schemes)));
        TEXT("result", trial->built.labels[stage->output->index]);
    }
}

void qc_trial_parameters(const qc_trial *trial, qc_parameter_sink *sink, void *user) {
    const qc_stage *stage = shown(trial);
    const qc_tensor *input = stage->input;
    const qc_tensor *output = stage->output;
    TEXT("op", qc_op_name(stage->kernel->op));
    INTEGERS("stage", 1, trial->shown_stage + 1);
    TEXT("input_layout", qc_layout_name(input->layout));
    TEXT("output_layout", qc_layout_name(output->layout));
    TEXT("input_type", qc_type_name(input->type));
    TEXT("output_type", qc_type_name(output->type));
    if (stage->schemes & QC_SCHEME_UINT8_WEIGHTS) {
        TEXT("weight_type", qc_type_name(stage->weights->type));
    }
    if (stage->bias && stage->bias->type != QC_TYPE_F32) {
        TEXT("bias_type", qc_type_name(stage->bias->type));
    }
    matrix_parameters(trial, sink, user);
    if (qc_stage_uses(stage, QC_USES_WINDOW)) {
        window_parameters(stage, sink, user);
    }
    if (qc_stage_uses(stage, QC_USES_INPUT_SCALE)) {
        REAL("input_scale", input->scale);
    }
    if (qc_stage_uses(stage, QC_USES_INPUT_ZERO_POINT)) {
        INTEGERS("input_zero_point", 1, input->zero_point);
    }
    if (qc_stage_quantizes(stage)) {
        REAL("output_scale", output->scale);
        REAL("output_inv_scale", output->inverse_scale);
        INTEGERS("output_zero_point", 1, output->zero_point);
    }
    if (qc_stage_uses(stage, QC_USES_ACTIVATION)) {
        TEXT("activation", stage->relu ? "relu" : "none");
    }
    if (qc_stage_uses(stage, QC_USES_SECOND_OPERAND)) {
        REAL("input_b_scale", stage->input_b->scale);
        INTEGERS("input_b_zero_point", 1, stage->input_b->zero_point);
        REAL("alpha", stage->alpha);
    }
    const uint32_t with_zero_point =
        QC_SCHEME_WEIGHT_ZERO_POINT | QC_SCHEME_UINT8_WEIGHTS | QC_SCHEME_UINT4_WEIGHTS;
    if (stage->schemes & with_zero_point && stage->weights && !stage->weight_zero_points &&
        !stage->weight_offsets) {
        INTEGERS("weight_zero_point", 1, stage->weights->zero_point);
    }
    if (stage->schemes & QC_SCHEME_CLAMP) {
        INTEGERS("output_min", 1, stage->output_min);
        INTEGERS("output_max", 1, stage->output_max);
    }
}
