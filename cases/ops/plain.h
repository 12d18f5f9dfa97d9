/* What the ops on tensors with no window share. */
#ifndef QC_CASES_OPS_PLAIN_H
#define QC_CASES_OPS_PLAIN_H

#include "cases/op.h"

#define QC_PLAIN_OP_MEMBERS                                                                        \
    .parse = qc_plain_parse, .print = qc_plain_print, .shrink = qc_plain_shrink

bool qc_plain_parse(const char *text, qc_spec *spec, qc_message *message);
void qc_plain_print(const qc_spec *spec, char text[QC_SHAPE_CAPACITY]);
void qc_plain_facets(const qc_spec *spec, qc_facets facets);
void qc_plain_describe(const qc_spec *spec, qc_message *description);
void qc_plain_shrink(const qc_spec *spec, qc_shrinker shrinker);
extern const qc_generator_kind qc_plain_kinds[];

/* A tensor with the sizes of the shape's input. */
qc_tensor qc_input_tensor(const qc_shape *shape, qc_role role, qc_type type, qc_layout layout);

/* What the name asks for. */
qc_type qc_float_type(const qc_spec *spec);
qc_depth_order qc_depth_order_of(const qc_spec *spec);

void qc_depth_order_facet(const qc_spec *spec, qc_facets facets);

/* The sizes that shrinking tries, from 1 up to one less than `size`. Gives 0
 * for a step that would repeat another, or leave the size as it is. */
#define QC_SHRINK_STEPS 6
int32_t qc_shrunk_size(int32_t size, int32_t step);

#endif
