/* The shape of a matrix product, such as mb2m5n33k96: its batch, rows, outputs and depth.
 *
 * It is held as the 1x1 conv that it equals, on one row of pixels: the rows are the width, and the
 * depth is the input channels. So a kernel's limits apply to it as they do to a conv. */
#ifndef QC_CASES_MATRIX_MATRIX_H
#define QC_CASES_MATRIX_MATRIX_H

#include "cases/generator.h"
#include "cases/quantities.h"

typedef enum qc_matrix_axis {
    QC_MATRIX_BATCH,
    QC_MATRIX_ROWS,
    QC_MATRIX_OUTPUTS,
    QC_MATRIX_DEPTH,
    QC_MATRIX_AXES
} qc_matrix_axis;

qc_shape qc_matrix_shape(int32_t batch, int32_t rows, int32_t outputs, int32_t depth);
int32_t qc_matrix_size(const qc_shape *shape, qc_matrix_axis axis);
void qc_matrix_resize(qc_shape *shape, qc_matrix_axis axis, int32_t size);

/* The shape of the input, by QC_MATRIX_ROWS, or of the weights, for an op with no window. */
qc_shape qc_matrix_operand(const qc_shape *shape, int32_t batch, qc_matrix_axis rows);

/* Members for a descriptor. */
bool qc_matrix_parse(const char *text, qc_spec *spec, qc_error *error);
void qc_matrix_print(const qc_spec *spec, char text[QC_SHAPE_CAPACITY]);
void qc_matrix_facets(const qc_spec *spec, qc_facets facets);
void qc_matrix_describe(const qc_spec *spec, char description[QC_DESCRIPTION_CAPACITY]);
void qc_matrix_shrink(const qc_spec *spec, qc_shrinker shrinker);
extern const qc_quantity qc_matrix_sizes[];
extern const qc_generator_kind qc_matrix_kinds[];

#endif
