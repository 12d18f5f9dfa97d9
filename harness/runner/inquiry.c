#include "harness/runner/inquiry.h"

#include "harness/base/base.h"

/* One round would too often take a coin toss for a dependence. */
#define ROUNDS 2

static const char *first_reason(const qc_inquiry *inquiry) {
    const char *reason = qc_member(inquiry->record, "reason");
    return reason ? reason : "no reason was given";
}

static void find_flake(qc_inquiry *inquiry) {
    json_t *record = inquiry->record;
    qc_member_set(record, "reason", "%s at first, but not on every rerun: %s",
                  qc_status_name(qc_record_status(record)), first_reason(inquiry));
    qc_member_set(record, "status", "%s", qc_status_name(QC_STATUS_FLAKE));
    inquiry->step = QC_INQUIRY_DONE;
}

static void find_dependence(qc_inquiry *inquiry) {
    qc_member_set(inquiry->record, "reason", "passes alone, but not after %s: %s", inquiry->suspect,
                  first_reason(inquiry));
    qc_member_set(inquiry->record, "needs_case", "%s", inquiry->suspect);
    inquiry->step = QC_INQUIRY_DONE;
}

void qc_inquiry_advance(qc_inquiry *inquiry, qc_status status) {
    bool failed = qc_status_failed(status);
    inquiry->new_worker = false;
    switch (inquiry->step) {
    case QC_INQUIRY_ALONE:
        if (failed && inquiry->rounds == 0) {
            inquiry->step = QC_INQUIRY_DONE;
        } else if (failed || !inquiry->suspect) {
            find_flake(inquiry);
        } else {
            inquiry->step = QC_INQUIRY_SUSPECT;
            inquiry->new_worker = true;
        }
        break;
    case QC_INQUIRY_SUSPECT:
        if (status == QC_STATUS_CRASH || status == QC_STATUS_TIMEOUT) {
            find_flake(inquiry);
        } else {
            inquiry->step = QC_INQUIRY_AFTER;
        }
        break;
    case QC_INQUIRY_AFTER:
        /* What the suspect left behind must not reach the next case. */
        inquiry->new_worker = failed;
        if (!failed) {
            find_flake(inquiry);
        } else if (++inquiry->rounds == ROUNDS) {
            find_dependence(inquiry);
        } else {
            inquiry->step = QC_INQUIRY_ALONE;
        }
        break;
    case QC_INQUIRY_DONE:
        break;
    }
}
