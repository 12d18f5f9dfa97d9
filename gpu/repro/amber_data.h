/* An object's values in an Amber script: what it starts with, and what it must end with.
 *
 * Floats are written and compared as the integers that hold their bits, because Amber's own float
 * comparisons let NaN pass. */
#ifndef QC_GPU_REPRO_AMBER_DATA_H
#define QC_GPU_REPRO_AMBER_DATA_H

#include "gpu/repro/amber_memory.h"

/* Before the first RUN, and after the last. */
void qc_amber_print_declaration(FILE *out, const qc_amber_object *object);
void qc_amber_print_expectations(FILE *out, const qc_amber_object *object);

/* Whether some element that is compared has more than one accepted value. */
bool qc_amber_allows_choice(const qc_amber_object *object);

/* Whether the script accepts values in the gaps of a range, which repro.c does not. */
bool qc_amber_misses_gaps(const qc_amber_object *object);

#endif
