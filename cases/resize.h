/* Cases that are prepared for one shape, and then run with smaller ones. */
#ifndef QC_CASES_RESIZE_H
#define QC_CASES_RESIZE_H

#include "cases/op.h"

#define QC_MOST_SHAPES 3

/* The case in that shape alone. */
qc_spec qc_spec_resized(const qc_spec *spec, qc_resize resize);

/* The case in each of its shapes, in the order in which the backend meets them, and their number.
 * The last is the one that is judged. None of them resizes. */
uint32_t qc_spec_shapes(const qc_spec *spec, qc_spec shapes[QC_MOST_SHAPES]);

/* Whether a part of a name is `fromSIZES` or `viaSIZES`. */
bool qc_resize_is_part(const char *part);

/* Of such a part, once the spec has its shape. */
bool qc_resize_parse(const char *part, qc_spec *spec, qc_error *error);

/* Appends those parts, each after a dot. */
void qc_resize_print(const qc_spec *spec, char name[QC_NAME_CAPACITY]);

/* Appends a sentence, if the case resizes. */
void qc_resize_describe(const qc_spec *spec, char description[QC_DESCRIPTION_CAPACITY]);

#endif
