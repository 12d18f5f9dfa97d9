/* A selection on every chosen device, from the options to the reports: `run` and `bench`. */
#ifndef QC_HARNESS_SESSION_CAMPAIGN_H
#define QC_HARNESS_SESSION_CAMPAIGN_H

#include "harness/options/options.h"

typedef struct qc_campaign_kind {
    const char *task;                  /* harness/worker/service.h */
    const char *const *default_shapes; /* as for qc_select */
    uint32_t jobs;                     /* 0 leaves it to the options */
    double extra_runs;                 /* of each case, which the default timeout must allow for */
    /* Optional: prints a finished record; `first` of its device. */
    void (*print)(const json_t *device, const json_t *record, bool first);
} qc_campaign_kind;

/* Gives the exit code. */
int qc_campaign_run(const qc_options *options, const qc_campaign_kind *kind);

#endif
