/* op.kernel.layouts.shape.options, read and written. */
#ifndef QC_CASES_NAME_H
#define QC_CASES_NAME_H

#include "cases/spec.h"

/* Takes any spelling. Refuses a case past the limits on a name's length, on memory and on work. */
bool qc_spec_parse(const qc_catalogue *catalogue, const char *name, qc_spec *spec, qc_error *error);

/* Adds options as a name spells them, such as "u4w.group32", to a spec that has its op. Whether
 * they go together is not checked. */
bool qc_spec_parse_options(const char *text, qc_spec *spec, qc_error *error);

/* The canonical name. */
void qc_spec_print(const qc_spec *spec, char name[QC_NAME_CAPACITY]);

/* The same without its kernel and layouts. The data is seeded from it. */
void qc_spec_print_problem(const qc_spec *spec, char name[QC_NAME_CAPACITY]);

#endif
