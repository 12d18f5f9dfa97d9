/* Shapes, in benchdnn's notation for windows and as `2x5x3x6` for other ops. */
#ifndef QC_CASES_SHAPE_H
#define QC_CASES_SHAPE_H

#include "qconform/backend.h"
#include "util/error.h"

#define QC_SHAPE_CAPACITY 192
/* No size, and no position along an axis, may pass this. */
#define QC_MAX_SIZE (INT32_C(1) << 30)

typedef struct qc_axis {
    int32_t input, output, taps, stride;
    int32_t pad;        /* the leading one */
    int32_t gap;        /* between taps: benchdnn's d, one less than the dilation factor */
    int32_t transposed; /* 1 where the window steps through the input. No bool: axes are memcmp'd */
} qc_axis;

/* An op with no window has one group and a 1x1 window here. */
typedef struct qc_shape {
    int32_t rank; /* of an op with no window; always 4 with a window */
    int32_t groups, batch;
    int32_t input_channels, output_channels; /* over all groups */
    qc_axis height, width;
} qc_shape;

typedef enum qc_shape_reading { QC_SHAPE_OK, QC_SHAPE_3D, QC_SHAPE_BAD } qc_shape_reading;

/* One token of benchdnn's notation. */
qc_shape_reading qc_shape_parse(const char *text, qc_shape *shape, qc_error *error);
void qc_shape_print(const qc_shape *shape, char text[QC_SHAPE_CAPACITY]);

/* The same as benchdnn's --deconv reads it, which deduces other outputs and pads. */
qc_shape_reading qc_shape_parse_transposed(const char *text, qc_shape *shape, qc_error *error);

/* For the text after a shape's `n`. Nothing may follow the name, since it would be lost with it. */
bool qc_shape_name_is_last(const char *name, qc_error *problem);

/* For a window with no filters: oc is not needed, and is left 0. */
qc_shape_reading qc_shape_parse_unfiltered(const char *text, qc_shape *shape, qc_error *error);

bool qc_shape_parse_plain(const char *text, qc_shape *shape, qc_error *error);
void qc_shape_print_plain(const qc_shape *shape, char text[QC_SHAPE_CAPACITY]);
qc_shape qc_shape_plain(int32_t n, int32_t c, int32_t h, int32_t w);

/* An axis with the output that these pads give, which is 0 where the window does not fit. */
qc_axis qc_axis_make(int32_t input, int32_t taps, int32_t stride, int32_t gap, int32_t pad_before,
                     int32_t pad_after);
/* The same for a deconv. Its `pad_after` is the trailing pad less the output padding. */
qc_axis qc_axis_make_transposed(int32_t input, int32_t taps, int32_t stride, int32_t gap,
                                int32_t pad_before, int32_t pad_after);
qc_window qc_axis_window(const qc_axis *axis);

/* A deconv's axis is a conv's with the input and the output exchanged, under the same qc_window.
 * This gives either of the two from either. */
qc_axis qc_axis_orient(qc_axis axis, bool transposed);
/* The same for both axes. The channels stay. */
qc_shape qc_shape_orient(qc_shape shape, bool transposed);

static inline bool qc_shape_is_transposed(const qc_shape *shape) {
    return shape->width.transposed != 0;
}

/* The places that the window takes: a conv's outputs, or a deconv's inputs. */
static inline int32_t qc_axis_steps(const qc_axis *axis) {
    return axis->transposed ? axis->input : axis->output;
}

/* The positions that the window spans in one place. */
int64_t qc_axis_extent(const qc_axis *axis);
/* Those that it spans in all of its places together. */
int64_t qc_axis_reach(const qc_axis *axis);

/* The weights of one output channel: KH * KW * IC/G. */
int64_t qc_shape_depth(const qc_shape *shape);

/* The greatest one, for fitting channels to groups. */
int32_t qc_common_divisor(int32_t a, int32_t b);

#endif
