#include "cases/windowless/windowless.h"

#include "cases/facets.h"
#include "cases/kernel.h"
#include "cases/shrink.h"
#include "util/text.h"

bool qc_windowless_parse(const char *text, qc_spec *spec, qc_error *error) {
    return qc_shape_parse_plain(text, &spec->shape, error);
}

void qc_windowless_print(const qc_spec *spec, char text[QC_SHAPE_CAPACITY]) {
    qc_shape_print_plain(&spec->shape, text);
}

qc_tensor qc_input_tensor(const qc_shape *shape, qc_role role, qc_type type, qc_layout layout) {
    return (qc_tensor){.role = role,
                       .type = type,
                       .layout = layout,
                       .rank = shape->rank,
                       .n = shape->batch,
                       .c = shape->input_channels,
                       .h = shape->height.input,
                       .w = shape->width.input};
}

void qc_windowless_build(qc_case *built, qc_type from, qc_type to) {
    const qc_spec *spec = &built->spec;
    const qc_tensor *input = qc_case_add_tensor(
        built, "input", qc_input_tensor(&spec->shape, QC_ROLE_INPUT, from, spec->input_layout));
    const qc_tensor *output = qc_case_add_tensor(
        built, "output", qc_input_tensor(&spec->shape, QC_ROLE_OUTPUT, to, spec->output_layout));
    qc_case_add_stage(built, spec->kernel, input, output);
}

const char *qc_unsupported_float_type(const qc_stage *stage) {
    const bool half = stage->input->type == QC_TYPE_F16 || stage->output->type == QC_TYPE_F16;
    if (qc_kernel_float_types(stage->kernel) & QC_BIT(half ? QC_TYPE_F16 : QC_TYPE_F32)) {
        return NULL;
    }
    return half ? "fp16" : "fp32";
}

qc_type qc_float_type(const qc_spec *spec) {
    return qc_spec_has(spec, QC_OPTION_F16) ? QC_TYPE_F16 : QC_TYPE_F32;
}

qc_depth_order qc_depth_order_of(const qc_spec *spec) {
    if (qc_spec_has(spec, QC_OPTION_PADDED_TAPS)) {
        return QC_DEPTH_PADDED_TAPS;
    }
    return qc_spec_has(spec, QC_OPTION_WINDOW_ORDER) ? QC_DEPTH_WINDOW_INNERMOST
                                                     : QC_DEPTH_CHANNEL_INNERMOST;
}

void qc_depth_order_facet(const qc_spec *spec, qc_facets facets) {
    static const char *const names[] = {"channel", "window", "taps"};
    qc_facet_text(facets, "depth_order", names[qc_depth_order_of(spec)]);
}

/* An im2col has no output channels of its own. */
static int32_t channels_of(const qc_shape *shape) {
    return shape->output_channels > 0 ? shape->output_channels : shape->input_channels;
}

static const char *size_class(const qc_shape *shape) {
    const int32_t channels = channels_of(shape);
    const double images = shape->batch;
    const double inputs = images * shape->input_channels * shape->height.input * shape->width.input;
    const double outputs = images * channels * shape->height.output * shape->width.output;
    if (inputs > 0x1p24 || outputs > 0x1p24) {
        return "huge";
    }
    if (shape->batch > UINT16_MAX || channels > UINT16_MAX || shape->height.output > UINT16_MAX ||
        shape->width.output > UINT16_MAX) {
        return "long";
    }
    return outputs > 0x1p16 ? "large" : "small";
}

void qc_windowless_facets(const qc_spec *spec, qc_facets facets) {
    qc_facet_number(facets, "rank", spec->shape.rank);
    qc_size_facets(spec, facets);
}

void qc_size_facets(const qc_spec *spec, qc_facets facets) {
    const qc_shape *shape = &spec->shape;
    const int32_t channels = channels_of(shape);
    qc_facet_text(facets, "batch", shape->batch > 1 ? "several" : "one");
    qc_facet_flag(facets, "width_tail", shape->width.output % 4 != 0);
    qc_facet_flag(facets, "height_tail", shape->height.output % 4 != 0);
    qc_facet_flag(facets, "channel_tail", channels % 4 != 0);
    qc_facet_text(facets, "size", size_class(shape));
    if (spec->op->options & QC_BIT(QC_OPTION_F16)) {
        qc_facet_text(facets, "type", qc_type_name(qc_float_type(spec)));
    }
}

void qc_windowless_describe(const qc_spec *spec, char description[QC_DESCRIPTION_CAPACITY]) {
    char shape[QC_SHAPE_CAPACITY];
    qc_shape_print_plain(&spec->shape, shape);
    qc_append(description, QC_DESCRIPTION_CAPACITY,
              "The kernel %s runs %s on a %s tensor, from %s%s%s to %s.", spec->kernel->name,
              spec->op->name, shape, qc_layout_name(spec->input_layout),
              spec->op->layout_count == 3 ? " and " : "",
              spec->op->layout_count == 3 ? qc_layout_name(spec->input_b_layout) : "",
              qc_layout_name(spec->output_layout));
}

void qc_windowless_shrink(const qc_spec *spec, qc_shrinker shrinker) {
    const qc_shape *shape = &spec->shape;
    for (int32_t step = 0; step < QC_SHRINK_STEPS; step++) {
        for (int axis = 0; axis < 4; axis++) {
            int32_t sizes[] = {shape->batch, shape->input_channels, shape->height.input,
                               shape->width.input};
            sizes[axis] = qc_shrunk_size(sizes[axis], step);
            if (sizes[axis] > 0) {
                qc_spec candidate = *spec;
                candidate.shape = qc_shape_plain(sizes[0], sizes[1], sizes[2], sizes[3]);
                candidate.shape.rank = shape->rank;
                qc_shrinker_offer(shrinker, candidate);
            }
        }
    }
}
