/* A selection of cases on one device: from its opening to its finished results. */
#ifndef QC_HARNESS_SESSION_DEVICE_RUN_H
#define QC_HARNESS_SESSION_DEVICE_RUN_H

#include "harness/selection/selection.h"
#include "harness/session/journal.h"
#include "harness/session/session.h"
#include "reports/lists/lists.h"
#include "reports/results/report.h"

struct qc_device_run;

/* Cases that are drawn as a run goes, in place of a selection. */
typedef struct qc_case_source {
    void *user;
    qc_name_set identity; /* stands for the selection in the journal */
    /* Once the devices are open. It may refuse the run. */
    bool (*prepare)(void *user, struct qc_device_run *devices, size_t count, qc_error *error);
    qc_journal_sink *replay;
    /* Adds to that device's journal and results. Fills `why` unless the ending is complete. */
    qc_ending (*run)(void *user, size_t device, qc_error *why);
} qc_case_source;

/* What tells `run`, `bench` and `fuzz` apart. */
typedef struct qc_run_kind {
    const char *command;
    qc_action action;
    const char *const *default_shapes; /* as for qc_select */
    uint32_t jobs;                     /* 0 leaves it to the options */
    double extra_runs;                 /* of each case, which the default timeout must allow for */
    const qc_case_source *source;      /* optional */
    /* Optional: prints a finished record; `first` of its device. */
    void (*print)(const qc_identity *device, const qc_record *record, bool first);
    /* Optional: adds to the finished report, whose devices are the session's targets. */
    void (*complete)(const qc_session *session, qc_report *report);
} qc_run_kind;

/* What the runs on all devices share. */
typedef struct qc_run_plan {
    const qc_run_kind *kind;
    qc_session session;
    qc_selection selection;
    bool *must_pass; /* for each case of the selection */
    qc_name_set must_pass_list;
    qc_backend_limits *limits; /* or NULL */
    int64_t started;
    qc_strings environment; /* as in qc_header */
    qc_journal *journal;
} qc_run_plan;

/* Start with the first three members, and zeros. The calls come in this order. */
typedef struct qc_device_run {
    const qc_run_plan *plan;
    qc_target *target;
    size_t number; /* the device's, in the journal */

    qc_pool *pool;
    bool opened;
    qc_strings libraries;
    uint64_t libraries_hash, libraries_stamp;

    qc_lists *lists;    /* its own, set before qc_device_run_prepare */
    const char **skips; /* for each case: why --skips lists it, or NULL */
    uint8_t *states;    /* for each case: how far it is */
    qc_results *results;
    size_t unexpected, replayed;
    double earlier_seconds; /* of the cases from a journal */
    bool ended_early;
} qc_device_run;

/* Opens the device, to learn all of its identity and whether it takes the options. A device that
 * dies here is no error: its cases will say so. */
bool qc_device_run_open(qc_device_run *run, qc_error *error);

bool qc_device_run_prepare(qc_device_run *run, qc_error *error);

/* A line of an earlier journal. */
bool qc_device_run_replay(qc_device_run *run, const char *name, qc_record *record, qc_error *error);

/* Runs what is left, and finishes the results with a record for every case. */
bool qc_device_run_finish(qc_device_run *run, qc_error *error);

void qc_device_run_free(qc_device_run *run);

#endif
