#include "harness/runner/rerun.h"

#include "util/memory.h"

/* One round would too often take a coin toss for a dependence. */
#define ROUNDS 2

static void find_flake(qc_rerun *rerun) {
    qc_record_make_flake(&rerun->record);
    rerun->step = QC_RERUN_DONE;
}

static void find_dependence(qc_rerun *rerun) {
    qc_replace(&rerun->record.reason, "passes alone, but not after %s: %s", rerun->predecessor,
               qc_record_reason(&rerun->record));
    rerun->record.needs_case = qc_duplicate(rerun->predecessor);
    rerun->step = QC_RERUN_DONE;
}

void qc_rerun_advance(qc_rerun *rerun, qc_status status) {
    bool failed = qc_status_failed(status);
    rerun->new_worker = false;
    switch (rerun->step) {
    case QC_RERUN_ALONE:
        if (failed && rerun->rounds == 0) {
            rerun->step = QC_RERUN_DONE;
        } else if (failed || !rerun->predecessor) {
            find_flake(rerun);
        } else {
            rerun->step = QC_RERUN_PREDECESSOR;
            rerun->new_worker = true;
        }
        break;
    case QC_RERUN_PREDECESSOR:
        if (status == QC_STATUS_CRASH || status == QC_STATUS_TIMEOUT) {
            find_flake(rerun);
        } else {
            rerun->step = QC_RERUN_AFTER;
        }
        break;
    case QC_RERUN_AFTER:
        /* What the predecessor left behind must not reach the next case. */
        rerun->new_worker = failed;
        if (!failed) {
            find_flake(rerun);
        } else if (++rerun->rounds == ROUNDS) {
            find_dependence(rerun);
        } else {
            rerun->step = QC_RERUN_ALONE;
        }
        break;
    case QC_RERUN_NONE:
    case QC_RERUN_DONE:
        break;
    }
}
