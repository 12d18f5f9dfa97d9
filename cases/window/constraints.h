/* Drawing a shape with a window, where some of its traits are given. */
#ifndef QC_CASES_WINDOW_CONSTRAINTS_H
#define QC_CASES_WINDOW_CONSTRAINTS_H

#include "cases/random.h"
#include "cases/shape.h"

typedef enum qc_group_class {
    QC_GROUPS_SEVERAL,    /* several channels in and out */
    QC_GROUPS_DEPTHWISE,  /* one in, one out */
    QC_GROUPS_MULTIPLIER, /* one in, several out */
    QC_GROUPS_ONE_OUTPUT, /* several in, one out */
    QC_GROUP_CLASS_COUNT
} qc_group_class;

typedef enum qc_window_class {
    QC_WINDOW_POINT,
    QC_WINDOW_SAME,
    QC_WINDOW_VALID,
    QC_WINDOW_OBLONG,
    QC_WINDOW_STRIDED,
    QC_WINDOW_STRIDED_POINT,
    QC_WINDOW_DILATED,
    QC_WINDOW_UNEVEN_PADS,
    QC_WINDOW_WIDE_PADS,
    QC_WINDOW_CROPPED,
    QC_WINDOW_ONE_ROW,
    QC_WINDOW_BIG_WINDOW,
    QC_WINDOW_HALVING,
    QC_WINDOW_FIVE,
    QC_WINDOW_MIXED,
    QC_WINDOW_CLASS_COUNT
} qc_window_class;

/* A size of 0 is left to chance. */
typedef struct qc_constraints {
    qc_group_class group_class;
    qc_window_class geometry;
    int32_t groups, batch;
    int32_t group_inputs, group_outputs; /* channels */
    int32_t height, width; /* of the output; a deconv's stride or pads may add to them */
    int32_t
        taps; /* in place of `geometry`: a square window of which every output meets every tap */
} qc_constraints;

/* A shape that is quick to run and can show a fault. What the kernel takes outranks the
 * constraints. */
qc_shape qc_constraints_draw_shape(qc_constraints constraints, const qc_kernel *kernel,
                                   qc_random *random);

/* Any class, geometry and few groups. */
qc_constraints qc_constraints_any(qc_random *random);

#endif
