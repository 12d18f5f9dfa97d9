/* A run's progress on disk, one JSON object a line (docs/gating.md), from which it can resume. */
#ifndef QC_HARNESS_RUNNER_JOURNAL_H
#define QC_HARNESS_RUNNER_JOURNAL_H

#include "harness/base/base.h"

#define QC_JOURNAL_NAME "journal.jsonl"

typedef struct qc_journal qc_journal;

/* An earlier line: a case's record, or with NULL only the news that it started. */
typedef bool qc_journal_sink(void *user, size_t device, const char *name, json_t *record,
                             qc_error *error);

/* `identity` is an object that holds all that must stay the same for results to belong together.
 * Its "devices" has null for each one that did not open, which may later be any device.
 *
 * With no sink, it replaces the folder's journal. With one, it first replays that journal, if there
 * is one, and refuses it untouched where the identity differs. Damaged lines are passed over. */
qc_journal *qc_journal_open(const char *folder, const json_t *identity, qc_journal_sink *sink,
                            void *user, qc_error *error);

bool qc_journal_start(qc_journal *journal, size_t device, const char *name, qc_error *error);
bool qc_journal_finish(qc_journal *journal, size_t device, const char *name, json_t *record,
                       qc_error *error);

void qc_journal_close(qc_journal *journal);

/* The version of the suites that the folder's journal is for, if it has one. */
uint32_t qc_journal_suite_version(const char *folder, uint32_t otherwise);

#endif
