/* Failures in groups that seem to share a cause, each with the evidence for it. */
#ifndef QC_REPORTS_RESULTS_GROUPS_H
#define QC_REPORTS_RESULTS_GROUPS_H

#include "reports/results/results.h"

/* Of finished results: an array that they own, the largest group first. It is also the `groups` of
 * results.json. Each group has
 *
 *   title       one line
 *   cases       its failures; `passes` counts the cases that meet its conditions and passed
 *   conditions  [{key, values [], negated}]: the facets that tell it from the passes, the most
 *               telling first. All of them hold for each of its cases
 *   shared      {key: value}: other facets that all its cases have, and some passes lack
 *   patterns    [{id, cases}], the commonest first
 *   statuses    {Fail: n, Crash: n, ...}
 *   construct   of the probes that fail while their plain twins pass, where there are such
 *   evidence    sentences
 *   example     the name of a small case
 */
const json_t *qc_results_groups(const qc_results *results);

#endif
