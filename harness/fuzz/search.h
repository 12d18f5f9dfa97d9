/* `fuzz` on one device: drawing and running cases until the time is up, and reducing each failure.
 */
#ifndef QC_HARNESS_FUZZ_SEARCH_H
#define QC_HARNESS_FUZZ_SEARCH_H

#include "harness/fuzz/findings.h"

/* Searches for `seconds`, and then finishes the reductions that are due. Fills `why` for any ending
 * but QC_ENDING_COMPLETE; QC_ENDING_REFUSED also stands for a file that could not be written. */
qc_ending qc_search_run(qc_findings *findings, const qc_strings *globs, uint64_t seed,
                        double seconds, qc_error *why);

#endif
