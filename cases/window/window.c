#include "cases/window/window.h"

#include "cases/facets.h"
#include "cases/kernel.h"
#include "cases/schemes.h"
#include "cases/window/transposed.h"
#include "util/text.h"

#include <string.h>

bool qc_window_parse(const char *text, qc_spec *spec, qc_error *error) {
    /* No key has an n. In a shape file it starts the layer's name; here it is a mistyped option. */
    if (strchr(text, 'n')) {
        return qc_error_set(error, "the shape has no key \"%.40s\"; an option follows a dot",
                            strchr(text, 'n'));
    }
    if (qc_op_is_transposed(spec->op->kernel_op)) {
        return qc_shape_parse_transposed(text, &spec->shape, error) == QC_SHAPE_OK;
    }
    return (spec->op->has_filters ? qc_shape_parse : qc_shape_parse_unfiltered)(
               text, &spec->shape, error) == QC_SHAPE_OK;
}

void qc_window_print(const qc_spec *spec, char text[QC_SHAPE_CAPACITY]) {
    qc_shape_print(&spec->shape, text);
}

void qc_stage_set_window(qc_stage *stage, const qc_shape *shape) {
    stage->groups = shape->groups;
    stage->height = qc_axis_window(&shape->height);
    stage->width = qc_axis_window(&shape->width);
}

void qc_window_suit_bias(qc_spec *spec) {
    const uint32_t unbiased = QC_BIT(QC_OPTION_NO_BIAS) | QC_BIT(QC_OPTION_ACCUMULATORS);
    if (spec->kernel->flags & QC_KERNEL_WHOLE_BIAS && !(spec->options & unbiased)) {
        spec->options |= QC_BIT(QC_OPTION_WHOLE_BIAS);
    }
}

qc_stage *qc_window_add_filter_stage(qc_case *built, const qc_shape *shape,
                                     const qc_tensor *input) {
    qc_stage *stage = qc_case_add_stage(built, built->spec.kernel, input, NULL);
    qc_stage_set_window(stage, shape);
    stage->weights = qc_case_add_tensor(built, "weights",
                                        (qc_tensor){.role = QC_ROLE_CONSTANT,
                                                    .type = qc_type_is_code(input->type)
                                                                ? qc_weight_type(stage->schemes)
                                                                : input->type,
                                                    .layout = stage->kernel->weight_layout,
                                                    .n = shape->output_channels,
                                                    .c = shape->input_channels / shape->groups,
                                                    .h = shape->height.taps,
                                                    .w = shape->width.taps});
    return stage;
}

qc_work qc_window_work(const qc_stage *stage) {
    if (qc_op_is_transposed(stage->kernel->op)) {
        return qc_transposed_work(stage);
    }
    const qc_tensor *output = stage->output;
    const size_t depth = (size_t)stage->weights->c * stage->weights->h * stage->weights->w;
    return (qc_work){
        .multiply_adds = (double)qc_tensor_elements(output) * (double)depth,
        .tiled_multiply_adds =
            (double)output->n * output->h * (double)qc_round_up(output->w, 4) *
            (double)qc_round_up(output->c, qc_tile_edge(stage->kernel->tile_channels)) *
            (double)qc_round_up(depth, qc_tile_edge(stage->kernel->tile_depth)),
        .depth = (double)depth};
}

qc_tensor qc_output_tensor(const qc_shape *shape, uint32_t channels, qc_type type,
                           qc_layout layout) {
    return (qc_tensor){.role = QC_ROLE_OUTPUT,
                       .type = type,
                       .layout = layout,
                       .n = shape->batch,
                       .c = channels,
                       .h = shape->height.output,
                       .w = shape->width.output};
}

qc_tensor qc_columns_tensor(const qc_shape *shape, qc_layout layout) {
    return qc_output_tensor(shape, shape->groups * qc_round_up(qc_shape_depth(shape), 4),
                            QC_TYPE_I8, layout);
}

static const char *group_class_name(const qc_shape *shape) {
    const bool one_output = shape->output_channels == shape->groups;
    if (shape->input_channels == shape->groups) {
        return one_output || shape->output_channels == 0 ? "depthwise" : "multiplier";
    }
    if (one_output) {
        return "one-output";
    }
    return shape->groups == 1 ? "dense" : "grouped";
}

static const char *pair_class(int32_t a, int32_t b, int32_t neutral, const char *neither) {
    if (a != b) {
        return "unequal";
    }
    return a == neutral ? neither : "equal";
}

static const char *padding_class(const qc_shape *shape) {
    const qc_window height = qc_axis_window(&shape->height);
    const qc_window width = qc_axis_window(&shape->width);
    if (height.pad_before < 0 || width.pad_before < 0) {
        return "negative";
    }
    const int32_t pads[] = {height.pad_before, height.pad_after, width.pad_before, width.pad_after};
    int32_t most = 0;
    bool even = true;
    for (int side = 0; side < 4; side++) {
        most = pads[side] > most ? pads[side] : most;
        even &= pads[side] == pads[0];
    }
    if (most == 0 || most > 4) {
        return most == 0 ? "none" : "wide";
    }
    return even ? "even" : "uneven";
}

void qc_window_facets(const qc_spec *spec, qc_facets facets) {
    const qc_shape *shape = &spec->shape;
    const qc_axis *height = &shape->height;
    const qc_axis *width = &shape->width;
    qc_size_facets(spec, facets);
    qc_facet_number(facets, "groups", shape->groups);
    qc_facet_flag(facets, "grouped", shape->groups > 1);
    qc_facet_text(facets, "group_class", group_class_name(shape));
    qc_facet_flag(facets, "depth_tail", shape->input_channels / shape->groups % 4 != 0);
    qc_facet_flag(facets, "group_tail",
                  shape->groups > 1 && shape->output_channels / shape->groups % 4 != 0);
    const char *window = height->taps == width->taps ? "square" : "oblong";
    qc_facet_text(facets, "window", height->taps == 1 && width->taps == 1 ? "1x1" : window);
    qc_facet_text(facets, "stride", pair_class(height->stride, width->stride, 1, "none"));
    qc_facet_text(facets, "dilation", pair_class(height->gap, width->gap, 0, "none"));
    qc_facet_text(facets, "padding", padding_class(shape));
    if (qc_shape_is_transposed(shape)) {
        qc_transposed_facets(shape, facets);
    }
    qc_facet_depth(facets, qc_shape_depth(shape));
}

void qc_window_describe(const qc_spec *spec, char description[QC_DESCRIPTION_CAPACITY]) {
    const qc_shape *shape = &spec->shape;
    const qc_window height = qc_axis_window(&shape->height);
    const qc_window width = qc_axis_window(&shape->width);
    qc_append(description, QC_DESCRIPTION_CAPACITY, "The kernel %s runs a %ux%u %s",
              spec->kernel->name, height.taps, width.taps, qc_op_name(spec->kernel->op));
    if (shape->groups > 1) {
        qc_append(description, QC_DESCRIPTION_CAPACITY, " in %d groups", shape->groups);
    }
    qc_append(description, QC_DESCRIPTION_CAPACITY, " on %dx%dx%dx%d in %s, giving ", shape->batch,
              shape->input_channels, shape->height.input, shape->width.input,
              qc_layout_name(spec->input_layout));
    if (shape->output_channels > 0) {
        qc_append(description, QC_DESCRIPTION_CAPACITY, "%d channel%s of ", shape->output_channels,
                  shape->output_channels > 1 ? "s" : "");
    }
    qc_append(description, QC_DESCRIPTION_CAPACITY,
              "%dx%d pixels in %s. The stride is %ux%u, the dilation %ux%u, and the pads are "
              "%d above, %d left, %d below and %d right.",
              shape->height.output, shape->width.output, qc_layout_name(spec->output_layout),
              height.stride, width.stride, height.dilation, width.dilation, height.pad_before,
              width.pad_before, height.pad_after, width.pad_after);
    if (qc_shape_is_transposed(shape)) {
        qc_append(
            description, QC_DESCRIPTION_CAPACITY,
            " A pad cuts outputs off, and the last two are lowered by an output padding of %dx%d.",
            qc_transposed_output_padding(height), qc_transposed_output_padding(width));
    }
    if (spec->recipe != QC_RECIPE_NONE) {
        qc_append(description, QC_DESCRIPTION_CAPACITY,
                  " It is the first conv of the chain \"%s\".", qc_recipe_name(spec->recipe));
    }
}
