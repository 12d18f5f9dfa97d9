/* One device's part of a campaign. */
#ifndef QC_HARNESS_SESSION_LEG_H
#define QC_HARNESS_SESSION_LEG_H

#include "harness/runner/journal.h"
#include "harness/selection/selection.h"
#include "harness/session/campaign.h"
#include "harness/session/session.h"
#include "reports/lists/lists.h"

/* What all legs share. */
typedef struct qc_campaign {
    const qc_campaign_kind *kind;
    qc_session session;
    qc_selection selection;
    bool *must_pass; /* for each case of the selection */
    qc_name_set must_pass_list;
    qc_journal *journal;
} qc_campaign;

/* Start with the first two members, and zeros. The calls come in this order. */
typedef struct qc_leg {
    qc_campaign *campaign;
    qc_target *target;
    qc_runner *runner;
    bool opened;
    qc_lists *lists;    /* its own, set before qc_leg_prepare */
    const char **skips; /* for each case: why --skips lists it, or NULL */
    uint8_t *states;    /* for each case: how far it is */
    qc_results *results;
    size_t unexpected;
    double earlier_seconds; /* of the cases from a journal */
} qc_leg;

/* Opens the device, to learn all of its identity and whether it takes the options. A device that
 * dies here is no error: its cases will say so. */
bool qc_leg_open(qc_leg *leg, qc_error *error);

bool qc_leg_prepare(qc_leg *leg, qc_error *error);

/* A line of an earlier journal. */
bool qc_leg_replay(qc_leg *leg, const char *name, json_t *record, qc_error *error);

/* Runs what is left, and finishes the results with a record for every case. */
bool qc_leg_run(qc_leg *leg, size_t number, qc_error *error);

void qc_leg_free(qc_leg *leg);

#endif
