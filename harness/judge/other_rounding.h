/* Which well-known way of rounding, other than the kernel's own, explains a wrong output. */
#ifndef QC_HARNESS_JUDGE_OTHER_ROUNDING_H
#define QC_HARNESS_JUDGE_OTHER_ROUNDING_H

#include "harness/judge/compare.h"

/* Sets `found` to words that end "a kernel that ...", or to NULL if none makes every element right.
 * False means out of memory. */
bool qc_find_other_rounding(const qc_comparison *comparison, const char **found);

#endif
