#include "cases/support.h"

#include "cases/case.h"
#include "cases/cost.h"
#include "cases/limits.h"
#include "cases/op.h"
#include "cases/resize_check.h"
#include "cases/schemes.h"
#include "ref/matrices.h"
#include "util/memory.h"

static bool pads(qc_window window) {
    return window.pad_before > 0 || window.pad_after > 0;
}

static bool crops(qc_window window) {
    return window.pad_before < 0 || window.pad_after <= -(int32_t)window.stride;
}

/* What the stage asks that its kernel does not take, or NULL. */
static const char *unsupported(const qc_spec *spec, const qc_stage *stage) {
    const qc_window height = stage->height;
    const qc_window width = stage->width;
    const struct {
        bool asked;
        uint32_t narrowing, widening;
        const char *what;
    } rules[] = {
        {height.taps > 1 || width.taps > 1, QC_KERNEL_ONLY_POINTWISE, 0, "a window other than 1x1"},
        {stage->groups != stage->input->c, QC_KERNEL_ONLY_DEPTHWISE, 0,
         "more than one input channel a group"},
        {stage->groups > 1, QC_KERNEL_NO_GROUPS, 0, "groups"},
        {height.stride > 1 || width.stride > 1, QC_KERNEL_NO_STRIDE, 0, "strides"},
        {height.dilation > 1 || width.dilation > 1, QC_KERNEL_NO_DILATION, 0, "dilation"},
        {pads(height) || pads(width), QC_KERNEL_NO_PADDING, 0, "padding"},
        {crops(height) || crops(width), QC_KERNEL_NO_CROPPING, 0, "negative pads"},
        {stage->input->n > 1, QC_KERNEL_NO_BATCH, 0, "a batch"},
        {stage->input->h > 1, QC_KERNEL_ONE_ROW, 0, "more than one row"},
        {stage->bias != NULL, QC_KERNEL_NO_BIAS, 0, "a bias"},
        {qc_spec_has(spec, QC_OPTION_ALPHA), QC_KERNEL_NO_ALPHA, 0, "alpha"},
        {stage->bias && stage->bias->type != QC_TYPE_I32 &&
             !qc_spec_has(spec, QC_OPTION_WHOLE_BIAS) && !(stage->schemes & QC_FLOAT_SUMS),
         QC_KERNEL_WHOLE_BIAS, 0, "a bias without the option wholebias"},
        {qc_spec_has(spec, QC_OPTION_ACCUMULATORS), 0, QC_KERNEL_ACCUMULATORS,
         "accumulators as its output"},
        {qc_spec_has(spec, QC_OPTION_CONSTANT_B), 0, QC_KERNEL_CONSTANT_B, "a constant b"},
        {spec->from.given, 0, QC_KERNEL_RESIZES, "resizing"},
        {stage->depth_order != QC_DEPTH_CHANNEL_INNERMOST, 0, QC_KERNEL_ALL_DEPTH_ORDERS,
         "this order of K"},
        {spec->data == QC_DATA_EXTREME, QC_KERNEL_NO_EXTREME_SCALES, 0,
         "scales at the ends of their range"},
        {spec->data == QC_DATA_INFINITE, 0, QC_KERNEL_INFINITE_INPUTS, "infinite inputs"},
    };
    const uint32_t flags = stage->kernel->flags;
    for (size_t index = 0; index < QC_COUNT(rules); index++) {
        if (rules[index].asked &&
            (flags & rules[index].narrowing || ~flags & rules[index].widening)) {
            return rules[index].what;
        }
    }
    /* These shift left in int32 before they multiply, which is undefined for such results. */
    if (spec->data == QC_DATA_SATURATE && (stage->kernel->rounding & QC_ROUNDING_TWICE ||
                                           (stage->weights && stage->kernel->multiplier_bits))) {
        return "results past int32";
    }
    const qc_case_op *op = qc_case_op_of(stage->kernel->op);
    return op->unsupported ? op->unsupported(stage) : NULL;
}

bool qc_spec_supported(const qc_spec *spec, qc_error *error) {
    qc_case built;
    qc_case_build(&built, spec);
    qc_case_problem made;
    qc_case_problem_make(&made, &built, "");
    if (made.problem.stage_count > 1 && !(spec->catalogue->flags & QC_CATALOGUE_CHAINS)) {
        return qc_error_set(error, "the backend does not take chains");
    }
    for (uint32_t index = 0; index < made.problem.stage_count; index++) {
        const qc_stage *stage = made.stages[index];
        if (!stage->kernel) {
            return qc_error_set(error, "no kernel takes stage %u, from %s to %s", index + 1,
                                qc_layout_name(stage->input->layout),
                                qc_layout_name(stage->output->layout));
        }
        const char *what = unsupported(spec, stage);
        if (what) {
            return qc_error_set(error, "%s does not take %s", stage->kernel->name, what);
        }
        if (qc_schemes_refused(stage->kernel, stage, error)) {
            return false;
        }
    }
    return true;
}

bool qc_spec_check_runnable(qc_spec *spec, qc_error *error) {
    return (!spec->op->normalize || spec->op->normalize(spec, error)) &&
           qc_schemes_normalize(spec, error) && qc_spec_within_limits(spec, error) &&
           qc_resize_check(spec, error) && qc_spec_supported(spec, error);
}

bool qc_spec_is_runnable(qc_spec *spec) {
    qc_error ignored;
    return qc_spec_check_runnable(spec, &ignored);
}
