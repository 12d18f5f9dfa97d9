/* What the ops with a window share: im2col, the convs, deconv, and chains of them. */
#ifndef QC_CASES_WINDOW_WINDOW_H
#define QC_CASES_WINDOW_WINDOW_H

#include "cases/windowless/windowless.h"

/* Members for a descriptor. */
#define QC_WINDOW_NAME_MEMBERS                                                                     \
    .layout_count = 2, .parse = qc_window_parse, .print = qc_window_print,                         \
    .describe = qc_window_describe
#define QC_WINDOW_OP_MEMBERS QC_WINDOW_NAME_MEMBERS, .sizes = qc_window_sizes

extern const qc_quantity qc_window_sizes[], qc_transposed_sizes[];

bool qc_window_parse(const char *text, qc_spec *spec, qc_error *error);
void qc_window_print(const qc_spec *spec, char text[QC_SHAPE_CAPACITY]);
void qc_window_facets(const qc_spec *spec, qc_facets facets);
void qc_window_describe(const qc_spec *spec, char description[QC_DESCRIPTION_CAPACITY]);
void qc_window_shrink(const qc_spec *spec, qc_shrinker shrinker);

/* Asks for a whole bias if the kernel needs one and the case has a bias. */
void qc_window_suit_bias(qc_spec *spec);

void qc_stage_set_window(qc_stage *stage, const qc_shape *shape);

/* A tensor with that many channels, and the shape's batch and output pixels. */
qc_tensor qc_output_tensor(const qc_shape *shape, uint32_t channels, qc_type type,
                           qc_layout layout);

/* The im2col of the shape. */
qc_tensor qc_columns_tensor(const qc_shape *shape, qc_layout layout);

/* Adds a stage by the case's kernel, with weights of the input's type and no output yet. */
qc_stage *qc_window_add_filter_stage(qc_case *built, const qc_shape *shape, const qc_tensor *input);

/* The `work` of such a stage. */
qc_work qc_window_work(const qc_stage *stage);

#endif
