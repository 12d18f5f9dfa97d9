/* benchdnn's notation for the shape of a conv or a deconv. */
#include "cases/shape.h"
#include "util/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* An axis key is a letter of each. */
static const char quantities[] = "iokspd";
static const char axes[] = "hwd";
enum { INPUT, OUTPUT, TAPS, STRIDE, PAD, GAP, QUANTITY_COUNT };
enum { HEIGHT, WIDTH, DEPTH, AXIS_COUNT };

static const char *const scalar_keys[] = {"g", "mb", "ic", "oc"};
enum { GROUPS, BATCH, INPUT_CHANNELS, OUTPUT_CHANNELS, SCALAR_COUNT };

typedef enum notation { CONV, DECONV, UNFILTERED } notation;

typedef struct field {
    bool given;
    int32_t value;
} field;

typedef struct fields {
    field scalars[SCALAR_COUNT];
    field axes[AXIS_COUNT][QUANTITY_COUNT];
    bool transposed;
} fields;

static int32_t value_or(field from, int32_t fallback) {
    return from.given ? from.value : fallback;
}

/* The field that a key names, and the least value that it takes. */
static field *find_field(fields *all, const char *key, size_t length, int32_t *least) {
    *least = 1;
    for (int index = 0; index < SCALAR_COUNT; index++) {
        if (strlen(scalar_keys[index]) == length && strncmp(key, scalar_keys[index], length) == 0) {
            return &all->scalars[index];
        }
    }
    const char *quantity = length == 2 ? strchr(quantities, key[0]) : NULL;
    const char *axis = length == 2 ? strchr(axes, key[1]) : NULL;
    if (!quantity || !axis) {
        return NULL;
    }
    if (quantity - quantities >= PAD) {
        *least = quantity - quantities == PAD ? -QC_MAX_SIZE : 0;
    }
    return &all->axes[axis - axes][quantity - quantities];
}

bool qc_shape_name_is_last(const char *name, qc_error *problem) {
    const bool quoted = name[0] == '"';
    const char *end = name + quoted + strcspn(name + quoted, quoted ? "\"" : "\",");
    qc_error_set(problem, "%s",
                 quoted && *end == '\0' ? "the name's quote is not closed"
                                        : "the name must come last");
    return strcmp(end, quoted ? "\"" : "") == 0;
}

static bool read_fields(const char *text, fields *all, qc_error *problem) {
    for (text += strspn(text, "_"); *text != '\0' && *text != 'n'; text += strspn(text, "_")) {
        const int length = (int)strspn(text, "abcdefghijklmnopqrstuvwxyz");
        int32_t least = 0;
        field *found = find_field(all, text, length, &least);
        if (!found) {
            return qc_error_set(problem, "expected a key such as ic or kh at \"%.16s\"", text);
        }
        const char *number = text + length;
        char *end = NULL;
        const long long value = strtoll(number, &end, 10);
        if (!isdigit((unsigned char)number[*number == '-']) || value < least ||
            value > QC_MAX_SIZE) {
            return qc_error_set(problem, "%.*s needs a number from %d to %d", length, text, least,
                                QC_MAX_SIZE);
        }
        if (found->given) {
            return qc_error_set(problem, "%.*s is given twice", length, text);
        }
        *found = (field){true, (int32_t)value};
        text = end;
    }
    return *text == '\0' || qc_shape_name_is_last(text + 1, problem);
}

/* As in benchdnn, a stride of 1, a pad of 0 and a gap of 0 do not make an axis. */
static bool has_axis(const field *axis) {
    return axis[INPUT].given || axis[OUTPUT].given || axis[TAPS].given ||
           value_or(axis[STRIDE], 1) != 1 || value_or(axis[PAD], 0) != 0 ||
           value_or(axis[GAP], 0) != 0;
}

/* The axis with that pad on both sides. */
static qc_axis pad_evenly(qc_axis axis) {
    return (axis.transposed ? qc_axis_make_transposed : qc_axis_make)(
        axis.input, axis.taps, axis.stride, axis.gap, axis.pad, axis.pad);
}

static qc_axis flat_axis(bool transposed) {
    return qc_axis_orient(qc_axis_make(1, 1, 1, 0, 0, 0), transposed);
}

static bool read_axis(const fields *all, int which, qc_axis *axis, qc_error *problem) {
    const field *from = all->axes[which];
    const char letter = axes[which];
    if (!from[INPUT].given || !from[TAPS].given) {
        return qc_error_set(problem, "%c%c is missing", from[INPUT].given ? 'k' : 'i', letter);
    }
    const int32_t pad = value_or(from[PAD], 0);
    *axis = pad_evenly((qc_axis){.input = from[INPUT].value,
                                 .taps = from[TAPS].value,
                                 .stride = value_or(from[STRIDE], 1),
                                 .pad = pad,
                                 .gap = value_or(from[GAP], 0),
                                 .transposed = all->transposed});
    /* benchdnn divides toward zero, so a window that overhangs by less than a stride has an output.
     */
    if (axis->output == 0 && !all->transposed &&
        qc_axis_extent(axis) - axis->input - 2 * (int64_t)pad < axis->stride) {
        axis->output = 1;
    }
    axis->output = value_or(from[OUTPUT], axis->output);
    if (axis->output < 1) {
        return all->transposed
                   ? qc_error_set(problem, "the pad p%c on both sides leaves no output", letter)
                   : qc_error_set(problem, "the window k%c does not fit the padded input i%c",
                                  letter, letter);
    }
    const int64_t reach = qc_axis_reach(axis);
    if (reach + abs(pad) > QC_MAX_SIZE || axis->output > QC_MAX_SIZE) {
        return qc_error_set(problem, "the windows along %c reach past %d", letter, QC_MAX_SIZE);
    }
    if (from[OUTPUT].given && !from[PAD].given) {
        axis->pad = (int32_t)((reach - (all->transposed ? axis->output : axis->input)) / 2);
    }
    if (reach + abs(axis->pad) > QC_MAX_SIZE) {
        return qc_error_set(problem, "the pads along %c reach past %d", letter, QC_MAX_SIZE);
    }
    return true;
}

/* Whether the width's keys that are given hold for a copy of the height too. */
static bool copy_fits(const field *width, const qc_axis *height) {
    return value_or(width[STRIDE], height->stride) == height->stride &&
           value_or(width[PAD], height->pad) == height->pad &&
           value_or(width[GAP], height->gap) == height->gap;
}

static bool read_axes(const fields *all, qc_shape *shape, qc_error *problem) {
    const bool has_width = has_axis(all->axes[WIDTH]);
    /* A shape with depth keys alone is a cube, and here its depth is 1. */
    const bool needs_height = !has_width && !has_axis(all->axes[DEPTH]);
    shape->height = flat_axis(all->transposed);
    if ((needs_height || has_axis(all->axes[HEIGHT])) &&
        !read_axis(all, HEIGHT, &shape->height, problem)) {
        return false;
    }
    shape->width = shape->height;
    return (!has_width && copy_fits(all->axes[WIDTH], &shape->height)) ||
           read_axis(all, WIDTH, &shape->width, problem);
}

/* A depth of one plane, under a window of one plane, leaves a 2-D conv. */
static bool is_3d(const fields *all) {
    qc_axis axis = {0};
    qc_error ignored;
    return has_axis(all->axes[DEPTH]) &&
           !(read_axis(all, DEPTH, &axis, &ignored) && axis.input == 1 && axis.taps == 1 &&
             axis.output == 1 && axis.pad == 0);
}

static bool read_channels(const fields *all, bool filtered, qc_shape *shape, qc_error *problem) {
    *shape = (qc_shape){.rank = 4,
                        .groups = value_or(all->scalars[GROUPS], 1),
                        .batch = value_or(all->scalars[BATCH], 2),
                        .input_channels = all->scalars[INPUT_CHANNELS].value,
                        .output_channels = filtered ? all->scalars[OUTPUT_CHANNELS].value : 0};
    for (int key = INPUT_CHANNELS; key <= (filtered ? OUTPUT_CHANNELS : INPUT_CHANNELS); key++) {
        if (!all->scalars[key].given) {
            return qc_error_set(problem, "%s is missing", scalar_keys[key]);
        }
        if (all->scalars[key].value % shape->groups != 0) {
            return qc_error_set(problem, "%s%d is not a multiple of g%d", scalar_keys[key],
                                all->scalars[key].value, shape->groups);
        }
    }
    return true;
}

static qc_shape_reading parse(const char *text, notation kind, qc_shape *shape, qc_error *error) {
    fields all = {.transposed = kind == DECONV};
    qc_error problem;
    qc_shape_reading reading = QC_SHAPE_BAD;
    if (read_fields(text, &all, &problem)) {
        if (is_3d(&all)) {
            qc_error_set(&problem, "3-D shapes are not supported");
            reading = QC_SHAPE_3D;
        } else if (read_channels(&all, kind != UNFILTERED, shape, &problem) &&
                   read_axes(&all, shape, &problem)) {
            return QC_SHAPE_OK;
        }
    }
    qc_error_set(error, "%.200s, in the shape \"%.200s\"", problem.text, text);
    return reading;
}

qc_shape_reading qc_shape_parse(const char *text, qc_shape *shape, qc_error *error) {
    return parse(text, CONV, shape, error);
}

qc_shape_reading qc_shape_parse_transposed(const char *text, qc_shape *shape, qc_error *error) {
    return parse(text, DECONV, shape, error);
}

qc_shape_reading qc_shape_parse_unfiltered(const char *text, qc_shape *shape, qc_error *error) {
    return parse(text, UNFILTERED, shape, error);
}

/* An axis's quantities, given only where the defaults would not do. */
static void spell_axis(const qc_axis *axis, field *to) {
    const bool symmetric = axis->output == pad_evenly(*axis).output;
    to[INPUT] = (field){true, axis->input};
    to[OUTPUT] = (field){!symmetric, axis->output};
    to[TAPS] = (field){true, axis->taps};
    to[STRIDE] = (field){axis->stride != 1, axis->stride};
    to[PAD] = (field){!symmetric || axis->pad != 0, axis->pad};
    to[GAP] = (field){axis->gap != 0, axis->gap};
}

void qc_shape_print(const qc_shape *shape, char text[QC_SHAPE_CAPACITY]) {
    const qc_axis flat = flat_axis(qc_shape_is_transposed(shape));
    const bool square = memcmp(&shape->height, &shape->width, sizeof flat) == 0;
    fields all = {0};
    if (square || memcmp(&shape->height, &flat, sizeof flat) != 0) {
        spell_axis(&shape->height, all.axes[HEIGHT]);
    }
    if (!square) {
        spell_axis(&shape->width, all.axes[WIDTH]);
    }
    text[0] = '\0';
    if (shape->groups != 1) {
        qc_append_number(text, QC_SHAPE_CAPACITY, "g", shape->groups);
    }
    qc_append_number(text, QC_SHAPE_CAPACITY, "mb", shape->batch);
    qc_append_number(text, QC_SHAPE_CAPACITY, "ic", shape->input_channels);
    for (int quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        if (quantity == OUTPUT && shape->output_channels != 0) {
            qc_append_number(text, QC_SHAPE_CAPACITY, "oc", shape->output_channels);
        }
        for (int axis = HEIGHT; axis <= WIDTH; axis++) {
            if (all.axes[axis][quantity].given) {
                const char key[] = {quantities[quantity], axes[axis], '\0'};
                qc_append_number(text, QC_SHAPE_CAPACITY, key, all.axes[axis][quantity].value);
            }
        }
    }
}
