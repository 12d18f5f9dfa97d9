/* Seeded float activations, as dynamic quantization and linear get them. */
#ifndef QC_CASES_DATA_ROWS_H
#define QC_CASES_DATA_ROWS_H

#include "cases/case.h"

/* Fills the tensor so that every `block` elements of a row have a range of their own. No value is a
 * denormal, and all lie below 8 unless the data is `extreme`. */
void qc_draw_rows(qc_case *built, const qc_tensor *tensor, size_t block, qc_random *random);

#endif
