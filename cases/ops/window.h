/* What the ops with a window share: im2col, the convs, and chains of them. */
#ifndef QC_CASES_OPS_WINDOW_H
#define QC_CASES_OPS_WINDOW_H

#include "cases/ops/plain.h"

typedef enum qc_group_class {
    QC_GROUPS_SEVERAL,    /* several channels in and out */
    QC_GROUPS_DEPTHWISE,  /* one in, one out */
    QC_GROUPS_MULTIPLIER, /* one in, several out */
    QC_GROUPS_ONE_OUTPUT, /* several in, one out */
    QC_GROUP_CLASS_COUNT
} qc_group_class;

typedef enum qc_geometry {
    QC_GEOMETRY_POINT,
    QC_GEOMETRY_SAME,
    QC_GEOMETRY_VALID,
    QC_GEOMETRY_OBLONG,
    QC_GEOMETRY_STRIDED,
    QC_GEOMETRY_STRIDED_POINT,
    QC_GEOMETRY_DILATED,
    QC_GEOMETRY_UNEVEN_PADS,
    QC_GEOMETRY_WIDE_PADS,
    QC_GEOMETRY_CROPPED,
    QC_GEOMETRY_ONE_ROW,
    QC_GEOMETRY_BIG_WINDOW,
    QC_GEOMETRY_HALVING,
    QC_GEOMETRY_FIVE,
    QC_GEOMETRY_MIXED,
    QC_GEOMETRY_COUNT
} qc_geometry;

/* A shape to be drawn. A size of 0 is left to chance. */
typedef struct qc_sketch {
    qc_group_class group_class;
    qc_geometry geometry;
    int32_t groups, batch;
    int32_t group_inputs, group_outputs; /* channels */
    int32_t height, width;               /* of the output */
    int32_t taps;                        /* a square window with no pads, in place of `geometry` */
} qc_sketch;

/* The nearest thing to the sketch that the kernel takes. */
qc_shape qc_sketch_draw(qc_sketch sketch, const qc_kernel *kernel, qc_random *random);

/* Any class, geometry and few groups. */
qc_sketch qc_sketch_any(qc_random *random);

#define QC_WINDOW_OP_MEMBERS                                                                       \
    .layout_count = 2, .parse = qc_window_parse, .print = qc_window_print,                         \
    .describe = qc_window_describe

bool qc_window_parse(const char *text, qc_spec *spec, qc_message *message);
void qc_window_print(const qc_spec *spec, char text[QC_SHAPE_CAPACITY]);
void qc_window_facets(const qc_spec *spec, qc_facets facets);
void qc_window_describe(const qc_spec *spec, qc_message *description);
void qc_window_shrink(const qc_spec *spec, qc_shrinker shrinker);
extern const qc_generator_kind qc_window_kinds[];

/* Gives the spec the sketch's shape, and the options that its op or kernel cannot do without. */
void qc_window_draw(qc_spec *spec, qc_sketch sketch, qc_random *random);

/* Bias or none, ReLU or none, and the zero points. */
void qc_window_draw_epilogue(qc_spec *spec, qc_random *random);

/* Asks for a whole bias if the kernel needs one and the case has a bias. */
void qc_window_suit_bias(qc_spec *spec);

void qc_stage_set_window(qc_stage *stage, const qc_shape *shape);

/* A tensor with that many channels, and the shape's batch and output pixels. */
qc_tensor qc_output_tensor(const qc_shape *shape, uint32_t channels, qc_type type,
                           qc_layout layout);

/* The im2col of the shape. */
qc_tensor qc_columns_tensor(const qc_shape *shape, qc_layout layout);

/* Adds a conv stage by the case's kernel, with its weights and its output. */
qc_stage *qc_conv_add_stage(qc_case *built, const qc_shape *shape, const qc_tensor *input,
                            qc_layout output_layout);

bool qc_conv_settle(qc_spec *spec, qc_message *message);
void qc_conv_facets(const qc_spec *spec, qc_facets facets);

#endif
