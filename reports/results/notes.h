/* What a reader must know to weigh a run. Every report shows these sentences. */
#ifndef QC_REPORTS_RESULTS_NOTES_H
#define QC_REPORTS_RESULTS_NOTES_H

#include "reports/results/results.h"

/* New lists, from results whose cases have been counted. The caveats are the notes that limit what
 * the verdicts say. The other notes are for whoever maintains the run's lists or the backend. */
qc_strings qc_caveats_find(const qc_results *results);
qc_strings qc_notes_find(const qc_results *results);

/* A new list: how an earlier run differs in ways that weaken a comparison with it. */
qc_strings qc_notes_on_earlier_run(const qc_results *results, const qc_results *old);

#endif
