#include "cases/limits.h"

#include "cases/name.h"
#include "cases/resize.h"
#include "cases/schemes.h"
#include "ref/matrices.h"
#include "util/memory.h"

/* In place of what the seed gives. */
#define SOME_ZERO_POINT 37
#define SOME_4BIT_ZERO_POINT 5
#define SOME_ALPHA 0.75F
#define SOME_CLAMP_MARGIN 10

void qc_kernel_limits(const qc_kernel *kernel, qc_limit_sink *sink, void *user) {
    const uint32_t flags = kernel->flags;
    const uint32_t needs = kernel->needs;
    const struct {
        const char *name;
        bool stated;
        int64_t value;
    } limits[] = {
        {"only_pointwise", flags & QC_KERNEL_ONLY_POINTWISE, 1},
        {"only_depthwise", flags & QC_KERNEL_ONLY_DEPTHWISE, 1},
        {"no_groups", flags & QC_KERNEL_NO_GROUPS, 1},
        {"no_stride", flags & QC_KERNEL_NO_STRIDE, 1},
        {"no_dilation", flags & QC_KERNEL_NO_DILATION, 1},
        {"no_padding", flags & QC_KERNEL_NO_PADDING, 1},
        {"no_cropping", flags & QC_KERNEL_NO_CROPPING, 1},
        {"no_batch", flags & QC_KERNEL_NO_BATCH, 1},
        {"no_alpha", flags & QC_KERNEL_NO_ALPHA, 1},
        {"whole_bias", flags & QC_KERNEL_WHOLE_BIAS, 1},
        {"no_extreme_scales", flags & QC_KERNEL_NO_EXTREME_SCALES, 1},
        {"one_row", flags & QC_KERNEL_ONE_ROW, 1},
        {"no_bias", flags & QC_KERNEL_NO_BIAS, 1},
        {"whole_groups", needs & QC_NEEDS_WHOLE_GROUPS, 1},
        {"equal_pads", needs & QC_NEEDS_EQUAL_PADS, 1},
        {"no_output_padding", needs & QC_NEEDS_NO_OUTPUT_PADDING, 1},
        {"square_window", needs & QC_NEEDS_SQUARE_WINDOW, 1},
        {"equal_strides", needs & QC_NEEDS_EQUAL_STRIDES, 1},
        {"equal_dilations", needs & QC_NEEDS_EQUAL_DILATIONS, 1},
        {"no_multiplier", needs & QC_NEEDS_NO_MULTIPLIER, 1},
        {"input_zero_point", needs & QC_NEEDS_INPUT_ZERO_POINT, kernel->input_zero_point},
        {"output_zero_point", needs & QC_NEEDS_OUTPUT_ZERO_POINT, kernel->output_zero_point},
        {"input_channel_multiple", kernel->input_channel_multiple > 1,
         kernel->input_channel_multiple},
        {"output_channel_multiple", kernel->output_channel_multiple > 1,
         kernel->output_channel_multiple},
        {"group_input_multiple", kernel->group_input_multiple > 1, kernel->group_input_multiple},
        {"group_output_multiple", kernel->group_output_multiple > 1, kernel->group_output_multiple},
        {"width_multiple", kernel->width_multiple > 1, kernel->width_multiple},
        {"most_taps", kernel->most_taps > 0, kernel->most_taps},
        {"most_stride", kernel->most_stride > 0, kernel->most_stride},
    };
    for (size_t index = 0; index < QC_COUNT(limits); index++) {
        if (limits[index].stated) {
            sink(user, limits[index].name, limits[index].value);
        }
    }
}

bool qc_kernel_states_limits(const qc_kernel *kernel) {
    return kernel->needs | kernel->input_channel_multiple | kernel->output_channel_multiple |
           kernel->group_input_multiple | kernel->group_output_multiple | kernel->width_multiple |
           kernel->most_taps | kernel->most_stride;
}

bool qc_catalogue_states_limits(const qc_catalogue *catalogue) {
    for (uint32_t index = 0; index < catalogue->kernel_count; index++) {
        if (qc_kernel_states_limits(catalogue->kernels[index])) {
            return true;
        }
    }
    return false;
}

void qc_case_problem_make(qc_case_problem *made, const qc_case *built, const char *name) {
    for (uint32_t index = 0; index < built->tensor_count; index++) {
        made->tensors[index] = &built->tensors[index];
    }
    uint32_t stage_count = 0;
    for (uint32_t index = 0; index < built->stage_count; index++) {
        if (!qc_stage_is_early_step(&built->stages[index])) {
            made->stages[stage_count++] = &built->stages[index];
        }
    }
    made->problem = (qc_problem){.struct_size = sizeof made->problem,
                                 .name = name,
                                 .tensors = made->tensors,
                                 .tensor_count = built->tensor_count,
                                 .stages = made->stages,
                                 .stage_count = stage_count};
}

static bool has_equal_pads(qc_window window) {
    return window.pad_after <= window.pad_before &&
           window.pad_after > (int64_t)window.pad_before - window.stride;
}

static bool has_output_padding(const qc_kernel *kernel, qc_window window) {
    return qc_op_is_transposed(kernel->op) &&
           (window.pad_after < 0 ||
            (kernel->needs & QC_NEEDS_EQUAL_PADS && window.pad_after < window.pad_before));
}

static bool has_multiplier(const qc_stage *stage) {
    return stage->weights && stage->input->c == stage->groups &&
           stage->output->c != stage->groups &&
           (stage->groups > 1 || stage->kernel->flags & QC_KERNEL_ONLY_DEPTHWISE);
}

static bool has_other_zero_point(const qc_tensor *tensor, int32_t zero_point) {
    return tensor && tensor->zero_point != qc_stored_zero_point(zero_point, tensor->type);
}

static bool meets_needs(const qc_stage *stage, qc_message *message) {
    const qc_kernel *kernel = stage->kernel;
    const qc_window height = stage->height;
    const qc_window width = stage->width;
    const struct {
        qc_need need;
        bool missed;
        const char *what;
    } rules[] = {
        {QC_NEEDS_EQUAL_PADS, !has_equal_pads(height) || !has_equal_pads(width), "equal pads"},
        {QC_NEEDS_NO_OUTPUT_PADDING,
         has_output_padding(kernel, height) || has_output_padding(kernel, width),
         "an output padding of 0"},
        {QC_NEEDS_SQUARE_WINDOW, height.taps != width.taps, "a square window"},
        {QC_NEEDS_EQUAL_STRIDES, height.stride != width.stride, "equal strides"},
        {QC_NEEDS_EQUAL_DILATIONS, height.dilation != width.dilation, "equal dilations"},
        {QC_NEEDS_NO_MULTIPLIER, has_multiplier(stage), "a channel multiplier of 1"},
        {QC_NEEDS_INPUT_ZERO_POINT,
         qc_stage_uses(stage, QC_USES_INPUT_ZERO_POINT) &&
             (has_other_zero_point(stage->input, kernel->input_zero_point) ||
              has_other_zero_point(stage->input_b, kernel->input_zero_point)),
         "its fixed input zero point"},
        {QC_NEEDS_OUTPUT_ZERO_POINT,
         qc_stage_quantizes(stage) &&
             has_other_zero_point(stage->output, kernel->output_zero_point),
         "its fixed output zero point"},
        {QC_NEEDS_WHOLE_GROUPS,
         stage->input->w % qc_whole_groups_multiple(stage->schemes, stage->group_size) != 0,
         "a depth of whole groups"},
    };
    for (size_t index = 0; index < QC_COUNT(rules); index++) {
        if (kernel->needs & rules[index].need && rules[index].missed) {
            qc_message_set(message, "%s needs %s", kernel->name, rules[index].what);
            return false;
        }
    }
    return true;
}

static bool meets_multiples(const qc_stage *stage, qc_message *message) {
    const qc_kernel *kernel = stage->kernel;
    const uint32_t groups = stage->groups;
    const bool is_linear = qc_stage_is_linear(stage);
    const struct {
        uint32_t multiple, size;
        const char *what;
    } rules[] = {
        {kernel->input_channel_multiple, is_linear ? stage->input->w : stage->input->c,
         is_linear ? "the depth" : "input channels"},
        {kernel->output_channel_multiple, is_linear ? stage->output->w : stage->output->c,
         is_linear ? "outputs" : "output channels"},
        {groups > 1 ? kernel->group_input_multiple : 0, stage->input->c / groups,
         "the input channels of a group"},
        {groups > 1 ? kernel->group_output_multiple : 0, stage->output->c / groups,
         "the output channels of a group"},
        {kernel->width_multiple, is_linear ? stage->output->h : stage->output->w,
         is_linear ? "rows" : "the output's width"},
    };
    for (size_t index = 0; index < QC_COUNT(rules); index++) {
        if (rules[index].multiple && rules[index].size % rules[index].multiple != 0) {
            qc_message_set(message, "%s needs %s in multiples of %u", kernel->name,
                           rules[index].what, rules[index].multiple);
            return false;
        }
    }
    return true;
}

static bool meets_most(const qc_kernel *kernel, qc_window window, qc_message *message) {
    if (kernel->most_taps && window.taps > kernel->most_taps) {
        qc_message_set(message, "%s needs at most %u taps along an axis", kernel->name,
                       kernel->most_taps);
        return false;
    }
    if (kernel->most_stride && window.stride > kernel->most_stride) {
        qc_message_set(message, "%s needs a stride of at most %u", kernel->name,
                       kernel->most_stride);
        return false;
    }
    return true;
}

bool qc_problem_is_taken(const qc_problem *problem, qc_takes *takes, qc_message *message) {
    for (uint32_t index = 0; index < problem->stage_count; index++) {
        const qc_stage *stage = problem->stages[index];
        if (!meets_needs(stage, message) || !meets_multiples(stage, message) ||
            !meets_most(stage->kernel, stage->height, message) ||
            !meets_most(stage->kernel, stage->width, message)) {
            return false;
        }
    }
    return !takes || takes(problem, message);
}

static void set_zero_point(qc_case *built, const qc_tensor *tensor, qc_zero_point zero_point) {
    qc_case_writable(built, tensor)->zero_point =
        zero_point.given ? zero_point.value : SOME_ZERO_POINT;
}

/* What the data would settle, as far as the name tells. */
static void set_parameters(qc_case *built, qc_stage *stage) {
    const qc_spec *spec = &built->spec;
    if (stage->input->role != QC_ROLE_OUTPUT && qc_stage_uses(stage, QC_USES_INPUT_ZERO_POINT)) {
        set_zero_point(built, stage->input, spec->input_zero_point);
    }
    if (stage->input_b && stage->input_b->role != QC_ROLE_OUTPUT) {
        set_zero_point(built, stage->input_b, spec->input_b_zero_point);
    }
    if (qc_stage_quantizes(stage)) {
        set_zero_point(built, stage->output, spec->output_zero_point);
    }
    if (stage->schemes & QC_SCHEME_WEIGHT_ZERO_POINT) {
        set_zero_point(
            built, stage->weights,
            (qc_zero_point){(stage->schemes & QC_4BIT_WEIGHTS) != 0, SOME_4BIT_ZERO_POINT});
    } else if (stage->weights) {
        set_zero_point(built, stage->weights,
                       (qc_zero_point){true, qc_plain_weight_zero_point(stage->schemes)});
    }
    if (stage->schemes & QC_SCHEME_CLAMP) {
        stage->output_min = qc_type_least(stage->output->type) + SOME_CLAMP_MARGIN;
        stage->output_max = qc_type_most(stage->output->type) - SOME_CLAMP_MARGIN;
    }
    stage->alpha = qc_spec_has(spec, QC_OPTION_ALPHA) ? SOME_ALPHA : 1;
}

void qc_case_assume_parameters(qc_case *built) {
    for (uint32_t stage = 0; stage < built->stage_count; stage++) {
        set_parameters(built, &built->stages[stage]);
    }
}

bool qc_spec_is_taken(const qc_spec *spec, qc_takes *takes) {
    char name[QC_NAME_CAPACITY] = "";
    if (takes) {
        qc_spec_print(spec, name);
    }
    qc_spec shapes[QC_MOST_SHAPES];
    const uint32_t count = qc_spec_shapes(spec, shapes);
    for (uint32_t shape = 0; shape < count; shape++) {
        qc_case built;
        qc_case_build(&built, &shapes[shape]);
        qc_case_assume_parameters(&built);
        qc_case_problem made;
        qc_case_problem_make(&made, &built, name);
        qc_message ignored;
        if (!qc_problem_is_taken(&made.problem, takes, &ignored)) {
            return false;
        }
    }
    return true;
}
