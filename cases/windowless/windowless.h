/* What the ops on tensors with no window share: shapes such as 2x5x3x6. */
#ifndef QC_CASES_WINDOWLESS_WINDOWLESS_H
#define QC_CASES_WINDOWLESS_WINDOWLESS_H

#include "cases/case.h"
#include "cases/quantities.h"

/* Members for a descriptor. */
#define QC_WINDOWLESS_OP_MEMBERS                                                                   \
    .parse = qc_windowless_parse, .print = qc_windowless_print,                                    \
    .describe = qc_windowless_describe, .shrink = qc_windowless_shrink,                            \
    .sizes = qc_windowless_sizes

extern const qc_quantity qc_windowless_sizes[];

bool qc_windowless_parse(const char *text, qc_spec *spec, qc_error *error);
void qc_windowless_print(const qc_spec *spec, char text[QC_SHAPE_CAPACITY]);
void qc_windowless_facets(const qc_spec *spec, qc_facets facets);
void qc_windowless_describe(const qc_spec *spec, char description[QC_DESCRIPTION_CAPACITY]);
void qc_windowless_shrink(const qc_spec *spec, qc_shrinker shrinker);

/* Those of its facets that an op with a window has too. */
void qc_size_facets(const qc_spec *spec, qc_facets facets);

/* Builds one stage, from a tensor to another of the same sizes. */
void qc_windowless_build(qc_case *built, qc_type from, qc_type to);

/* The `unsupported` of an op whose input or output has one of the kernel's `float_types`. */
const char *qc_unsupported_float_type(const qc_stage *stage);

/* A tensor with the sizes of the shape's input. */
qc_tensor qc_input_tensor(const qc_shape *shape, qc_role role, qc_type type, qc_layout layout);

/* What the name asks for. */
qc_type qc_float_type(const qc_spec *spec);
qc_depth_order qc_depth_order_of(const qc_spec *spec);

void qc_depth_order_facet(const qc_spec *spec, qc_facets facets);

#endif
