/* An endless supply of cases beyond the suites. */
#ifndef QC_HARNESS_FUZZ_DRAWS_H
#define QC_HARNESS_FUZZ_DRAWS_H

#include "cases/signature.h"
#include "util/strings.h"

typedef struct qc_draws qc_draws;

typedef struct qc_draw_settings {
    const qc_catalogue *catalogue;
    const qc_strings *globs; /* with none: programs, or for a backend without them, all its ops */
    const char *const *features;
    uint64_t seed;
} qc_draw_settings;

/* Refuses globs that no case can match. */
qc_draws *qc_draws_new(const qc_draw_settings *settings, qc_error *error);
void qc_draws_free(qc_draws *draws);

/* The next case, whose name is the whole of it. It mostly avoids those that may show one of the
 * given faults. Cases that share their pipelines come in a row. False once the globs leave nothing
 * new. */
bool qc_draws_next(qc_draws *draws, const qc_fault_signature *avoided, size_t avoided_count,
                   qc_spec *spec);

#endif
