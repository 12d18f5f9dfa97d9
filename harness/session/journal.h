/* A run's progress on disk, one JSON object a line (docs/gating.md), from which it can resume. */
#ifndef QC_HARNESS_SESSION_JOURNAL_H
#define QC_HARNESS_SESSION_JOURNAL_H

#include "harness/options/options.h"
#include "reports/results/results.h"

#define QC_JOURNAL_NAME "journal.jsonl"

typedef struct qc_journal qc_journal;

typedef struct qc_journal_device {
    const qc_identity *identity; /* NULL for one that did not open, which may later be any */
    uint64_t libraries_hash;     /* of every library that came with it or the backend */
} qc_journal_device;

/* All that must stay the same for results to belong together. */
typedef struct qc_journal_header {
    const char *command;
    const qc_options *options;
    uint32_t suite_version;
    qc_name_set selection;
    const char *backend_name, *backend_version;
    const qc_journal_device *devices;
    size_t device_count;
    int64_t started; /* Unix time; this one may differ */
} qc_journal_header;

/* Refuses a file of the journal's name that is no journal. Where there is one, it gives the version
 * of the suites that it is for and the time at which its run first started. */
bool qc_journal_inspect(const char *folder, uint32_t *suite_version, int64_t *started,
                        qc_error *error);

/* An earlier line: a case's record, or with NULL only the news that it started. */
typedef bool qc_journal_sink(void *user, size_t device, const char *name, qc_record *record,
                             qc_error *error);

/* With no sink, it replaces the folder's journal. With one, it first replays that journal, if there
 * is one, and refuses it untouched where the header differs. Damaged lines are passed over. */
qc_journal *qc_journal_open(const char *folder, const qc_journal_header *header,
                            qc_journal_sink *sink, void *user, qc_error *error);

bool qc_journal_start(qc_journal *journal, size_t device, const char *name, qc_error *error);
bool qc_journal_finish(qc_journal *journal, size_t device, const char *name,
                       const qc_record *record, qc_error *error);

void qc_journal_close(qc_journal *journal);

#endif
