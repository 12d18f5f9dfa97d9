#include "cases/matrix/matrix.h"

#include "cases/facets.h"
#include "cases/schemes.h"
#include "cases/shrink.h"
#include "util/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *const keys[QC_MATRIX_AXES] = {"mb", "m", "n", "k"};

qc_shape qc_matrix_shape(int32_t batch, int32_t rows, int32_t outputs, int32_t depth) {
    qc_shape shape = qc_shape_plain(batch, depth, 1, rows);
    shape.output_channels = outputs;
    return shape;
}

int32_t qc_matrix_size(const qc_shape *shape, qc_matrix_axis axis) {
    const int32_t sizes[] = {shape->batch, shape->width.input, shape->output_channels,
                             shape->input_channels};
    return sizes[axis];
}

void qc_matrix_resize(qc_shape *shape, qc_matrix_axis axis, int32_t size) {
    int32_t sizes[QC_MATRIX_AXES];
    for (qc_matrix_axis each = 0; each < QC_MATRIX_AXES; each++) {
        sizes[each] = each == axis ? size : qc_matrix_size(shape, each);
    }
    *shape = qc_matrix_shape(sizes[0], sizes[1], sizes[2], sizes[3]);
}

qc_shape qc_matrix_operand(const qc_shape *shape, int32_t batch, qc_matrix_axis rows) {
    qc_shape operand = qc_shape_plain(batch, 1, qc_matrix_size(shape, rows),
                                      qc_matrix_size(shape, QC_MATRIX_DEPTH));
    operand.rank = batch > 1 ? 4 : 2;
    return operand;
}

static bool parse_size(const char **text, int32_t sizes[QC_MATRIX_AXES], qc_error *error) {
    qc_matrix_axis axis = 0;
    while (axis < QC_MATRIX_AXES && strncmp(*text, keys[axis], strlen(keys[axis])) != 0) {
        axis++;
    }
    if (axis == QC_MATRIX_AXES) {
        return qc_error_set(error, "expected mb, m, n or k at \"%.16s\", as in m5n33k96", *text);
    }
    const char *number = *text + strlen(keys[axis]);
    char *end = NULL;
    const long long size = strtoll(number, &end, 10);
    if (!isdigit((unsigned char)*number) || size < 1 || size > QC_MAX_SIZE) {
        return qc_error_set(error, "%s needs a number from 1 to %d", keys[axis], QC_MAX_SIZE);
    }
    if (sizes[axis] != 0) {
        return qc_error_set(error, "%s is given twice", keys[axis]);
    }
    sizes[axis] = (int32_t)size;
    *text = end;
    return true;
}

bool qc_matrix_parse(const char *text, qc_spec *spec, qc_error *error) {
    int32_t sizes[QC_MATRIX_AXES] = {0};
    while (*text != '\0') {
        if (!parse_size(&text, sizes, error)) {
            return false;
        }
    }
    for (qc_matrix_axis axis = QC_MATRIX_ROWS; axis < QC_MATRIX_AXES; axis++) {
        if (sizes[axis] == 0) {
            return qc_error_set(error, "%s is missing from the shape", keys[axis]);
        }
    }
    spec->shape = qc_matrix_shape(sizes[0] ? sizes[0] : 1, sizes[1], sizes[2], sizes[3]);
    return true;
}

void qc_matrix_print(const qc_spec *spec, char text[QC_SHAPE_CAPACITY]) {
    text[0] = '\0';
    for (qc_matrix_axis axis = spec->shape.batch == 1; axis < QC_MATRIX_AXES; axis++) {
        qc_append_number(text, QC_SHAPE_CAPACITY, keys[axis], qc_matrix_size(&spec->shape, axis));
    }
}

static const char *size_class(const qc_shape *shape) {
    const double rows = (double)shape->batch * qc_matrix_size(shape, QC_MATRIX_ROWS);
    const double outputs = qc_matrix_size(shape, QC_MATRIX_OUTPUTS);
    const double depth = qc_matrix_size(shape, QC_MATRIX_DEPTH);
    if (rows * outputs > 0x1p24 || rows * depth > 0x1p24 || outputs * depth > 0x1p24) {
        return "huge";
    }
    if (rows > UINT16_MAX || outputs > UINT16_MAX) {
        return "long";
    }
    return rows * outputs > 0x1p16 ? "large" : "small";
}

void qc_matrix_facets(const qc_spec *spec, qc_facets facets) {
    const qc_shape *shape = &spec->shape;
    const int32_t rows = qc_matrix_size(shape, QC_MATRIX_ROWS);
    const int32_t depth = qc_matrix_size(shape, QC_MATRIX_DEPTH);
    qc_facet_text(facets, "batch", shape->batch > 1 ? "several" : "one");
    qc_facet_text(facets, "rows", rows > 1 ? "several" : "one");
    qc_facet_flag(facets, "height_tail", rows % 4 != 0);
    qc_facet_flag(facets, "width_tail", qc_matrix_size(shape, QC_MATRIX_OUTPUTS) % 4 != 0);
    qc_facet_flag(facets, "depth_tail", depth % 4 != 0);
    qc_facet_depth(facets, depth);
    qc_facet_text(facets, "size", size_class(shape));
    if (spec->group_size) {
        qc_facet_number(facets, "group_size", spec->group_size);
        qc_facet_flag(facets, "partial_group", depth % spec->group_size != 0);
    }
}

void qc_matrix_describe(const qc_spec *spec, char description[QC_DESCRIPTION_CAPACITY]) {
    const qc_shape *shape = &spec->shape;
    const int32_t rows = qc_matrix_size(shape, QC_MATRIX_ROWS);
    const int32_t outputs = qc_matrix_size(shape, QC_MATRIX_OUTPUTS);
    qc_append(description, QC_DESCRIPTION_CAPACITY, "The kernel %s runs a %s on ",
              spec->kernel->name, spec->op->name);
    if (shape->batch > 1) {
        qc_append(description, QC_DESCRIPTION_CAPACITY, "%d matrices of ", shape->batch);
    }
    qc_append(description, QC_DESCRIPTION_CAPACITY,
              "%d row%s of depth %d in %s, giving %d output%s for each row in %s.", rows,
              rows > 1 ? "s" : "", qc_matrix_size(shape, QC_MATRIX_DEPTH),
              qc_layout_name(spec->input_layout), outputs, outputs > 1 ? "s" : "",
              qc_layout_name(spec->output_layout));
    if (spec->group_size) {
        qc_append(description, QC_DESCRIPTION_CAPACITY, " A group has %d weights.",
                  spec->group_size);
    }
}

static void shrink_groups(const qc_spec *spec, qc_shrinker shrinker) {
    const int32_t depth = qc_matrix_size(&spec->shape, QC_MATRIX_DEPTH);
    const int32_t size = spec->group_size;
    /* Fewer groups, with the same last one; and then as many groups, but smaller. */
    if (size > 0 && depth > 2 * size) {
        qc_spec candidate = *spec;
        qc_matrix_resize(&candidate.shape, QC_MATRIX_DEPTH, size + (depth - 1) % size + 1);
        qc_shrinker_offer(shrinker, candidate);
    }
    for (int32_t smaller = QC_GROUP_STEP; smaller < size; smaller += QC_GROUP_STEP) {
        qc_spec candidate = *spec;
        candidate.group_size = smaller;
        qc_shrinker_offer(shrinker, candidate);
    }
}

void qc_matrix_shrink(const qc_spec *spec, qc_shrinker shrinker) {
    for (int32_t step = 0; step < QC_SHRINK_STEPS; step++) {
        for (qc_matrix_axis axis = 0; axis < QC_MATRIX_AXES; axis++) {
            const int32_t size = qc_shrunk_size(qc_matrix_size(&spec->shape, axis), step);
            if (size > 0) {
                qc_spec candidate = *spec;
                qc_matrix_resize(&candidate.shape, axis, size);
                qc_shrinker_offer(shrinker, candidate);
            }
        }
    }
    shrink_groups(spec, shrinker);
}
