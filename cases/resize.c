#include "cases/resize.h"

#include "cases/op.h"
#include "util/text.h"

#include <ctype.h>
#include <string.h>

#define FROM "from"
#define VIA "via"

/* Past the limit on a size, or below 1, it only has to stay there. */
static int32_t moved(int32_t size, int64_t more) {
    const int64_t sum = size + more;
    return sum < 0 ? 0 : (int32_t)(sum > INT32_MAX ? INT32_MAX : sum);
}

static void resize_axis(qc_axis *axis, int32_t more) {
    qc_axis conv = qc_axis_orient(*axis, false);
    conv.output = moved(conv.output, more);
    conv.input = moved(conv.input, (int64_t)more * conv.stride);
    *axis = qc_axis_orient(conv, axis->transposed);
}

/* How many more inputs another place of the window takes. */
static int32_t input_step(const qc_axis *axis) {
    return axis->transposed ? 1 : axis->stride;
}

qc_spec qc_spec_resized(const qc_spec *spec, qc_resize resize) {
    qc_spec other = *spec;
    qc_shape *shape = &other.shape;
    other.from = other.via = (qc_resize){0};
    shape->batch = moved(shape->batch, resize.more[0]);
    shape->input_channels = moved(shape->input_channels, resize.more[1]);
    shape->output_channels = moved(shape->output_channels, resize.more[1]);
    resize_axis(&shape->height, resize.more[2]);
    resize_axis(&shape->width, resize.more[3]);
    return other;
}

uint32_t qc_spec_shapes(const qc_spec *spec, qc_spec shapes[QC_MOST_SHAPES]) {
    uint32_t count = 0;
    if (spec->from.given) {
        shapes[count++] = qc_spec_resized(spec, spec->from);
    }
    if (spec->via.given) {
        shapes[count++] = qc_spec_resized(spec, spec->via);
    }
    shapes[count++] = qc_spec_resized(spec, (qc_resize){0});
    return count;
}

/* A linear's shape is that of a 1x1 conv on one row of pixels, and its input is that transposed.
 * This turns the one into the other, or with `back` the other into the one. */
static qc_shape as_input(const qc_spec *spec, qc_shape shape, bool back) {
    if (!qc_spec_is_linear(spec)) {
        return shape;
    }
    return back ? qc_shape_plain(shape.batch, shape.width.input, shape.input_channels,
                                 shape.height.input)
                : qc_shape_plain(shape.batch, shape.height.input, shape.width.input,
                                 shape.input_channels);
}

static bool starts_sizes(const char *part, const char *word) {
    return strncmp(part, word, strlen(word)) == 0 && isdigit((unsigned char)part[strlen(word)]);
}

bool qc_resize_is_part(const char *part) {
    return starts_sizes(part, FROM) || starts_sizes(part, VIA);
}

bool qc_resize_parse(const char *part, qc_spec *spec, qc_error *error) {
    const char *word = starts_sizes(part, FROM) ? FROM : VIA;
    qc_resize *resize = starts_sizes(part, FROM) ? &spec->from : &spec->via;
    const qc_shape *own = &spec->shape;
    qc_shape other;
    if (resize->given) {
        return qc_error_set(error, "%s takes no \"%.40s\" here", spec->op->name, part);
    }
    if (!qc_shape_parse_plain(part + strlen(word), &other, error)) {
        return false;
    }
    if (other.rank != own->rank) {
        return qc_error_set(error, "%s needs the input's %d sizes", word, own->rank);
    }
    other = as_input(spec, other, true);
    const int32_t rows = other.height.input - own->height.input;
    const int32_t columns = other.width.input - own->width.input;
    if (rows % input_step(&own->height) != 0 || columns % input_step(&own->width) != 0) {
        return qc_error_set(error,
                            "the height and width of %s must differ from the input's by whole "
                            "strides, or the trailing pads would change",
                            word);
    }
    *resize = (qc_resize){true,
                          {other.batch - own->batch, other.input_channels - own->input_channels,
                           rows / input_step(&own->height), columns / input_step(&own->width)}};
    return true;
}

static void print_sizes(const qc_spec *spec, qc_resize resize, char sizes[QC_SHAPE_CAPACITY]) {
    const qc_shape input = as_input(spec, qc_spec_resized(spec, resize).shape, false);
    qc_shape_print_plain(&input, sizes);
}

void qc_resize_print(const qc_spec *spec, char name[QC_NAME_CAPACITY]) {
    char sizes[QC_SHAPE_CAPACITY];
    if (spec->from.given) {
        print_sizes(spec, spec->from, sizes);
        qc_append(name, QC_NAME_CAPACITY, "." FROM "%s", sizes);
    }
    if (spec->via.given) {
        print_sizes(spec, spec->via, sizes);
        qc_append(name, QC_NAME_CAPACITY, "." VIA "%s", sizes);
    }
}

void qc_resize_describe(const qc_spec *spec, char description[QC_DESCRIPTION_CAPACITY]) {
    char sizes[QC_SHAPE_CAPACITY];
    if (!spec->from.given) {
        return;
    }
    print_sizes(spec, spec->from, sizes);
    qc_append(description, QC_DESCRIPTION_CAPACITY, " It is prepared for an input of %s", sizes);
    if (spec->via.given) {
        print_sizes(spec, spec->via, sizes);
        qc_append(description, QC_DESCRIPTION_CAPACITY, ", run on one of %s", sizes);
    }
    qc_append(description, QC_DESCRIPTION_CAPACITY, ", and then resized.");
}
