/* What a reader must know to weigh a run. Every report shows these sentences. */
#ifndef QC_REPORTS_RESULTS_NOTES_H
#define QC_REPORTS_RESULTS_NOTES_H

#include "reports/results/results.h"

/* A new list, from results whose cases have been counted. */
qc_strings qc_notes_find(const qc_results *results);

/* A new list: how an earlier run differs in ways that weaken a comparison with it. */
qc_strings qc_notes_on_earlier_run(const qc_results *results, const qc_results *old);

#endif
