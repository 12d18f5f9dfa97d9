/* What `explain` found out. Groups are worked out anew for every report, but these rest on
 * experiments, so they are stored with the results. Each becomes one group. */
#ifndef QC_REPORTS_RESULTS_CAUSE_H
#define QC_REPORTS_RESULTS_CAUSE_H

#include "util/strings.h"

/* Executions of a case that are enough to meet a fault that comes on every few of them. */
#define QC_UNSTEADY_REPEATS 64

/* It owns all that it points to. */
typedef struct qc_cause {
    char *title;
    char *symptom; /* equal for failures that are alike; it tells crashes with one title apart */
    bool checked;  /* experiments bore the title out */
    bool unsteady; /* its cases fail only some of the time */
    qc_strings conditions; /* of the title, one by one */
    qc_strings evidence;   /* sentences */
    char *smallest;        /* the name of the smallest case that was seen to fail, or NULL */
    qc_strings rerun;      /* arguments with which `qconform run` showed an unsteady fault again */
    qc_strings cases;      /* the names of the run's failures that it accounts for */
    size_t passes;         /* the run's cases that meet its conditions and passed */
} qc_cause;

/* Start from zeros. */
typedef struct qc_causes {
    qc_cause *items;
    size_t count;
} qc_causes;

void qc_cause_free(qc_cause *cause);

/* Adds a copy. Where there is a cause with that title and symptom already, that one gets its cases.
 */
void qc_causes_add(qc_causes *causes, const qc_cause *cause);
void qc_causes_add_all(qc_causes *causes, const qc_causes *others);

/* Gives each case to the newer cause that has it, unless only its earlier one was checked. */
void qc_causes_update(qc_causes *causes, const qc_causes *newer);

/* Leaves an empty list. */
void qc_causes_free(qc_causes *causes);

#endif
