/* The results of several devices: what one output folder holds.
 *
 *   run, bench   qc_report_add for each device, [qc_report_compare], qc_report_write_all
 *   report       qc_report_load for each folder, qc_report_merge, qc_report_write_all
 *   diff         qc_report_load twice, qc_report_compare, qc_render_diff
 */
#ifndef QC_REPORTS_RESULTS_REPORT_H
#define QC_REPORTS_RESULTS_REPORT_H

#include "reports/results/results.h"

/* Start from zeros. */
typedef struct qc_report {
    qc_results **devices;
    size_t count;
    qc_details_file *details; /* shared by all that is loaded: there may be a thousand shards */
} qc_report;

/* Takes over finished results, and works out their verdicts. */
void qc_report_add(qc_report *report, qc_results *results);
void qc_report_free(qc_report *report);

/* As qc_results_add_note, for every device. */
void qc_report_add_note(qc_report *report, const char *text);

/* A new list: the slugs of the earlier run's devices that this run lacks. */
qc_strings qc_report_lost_devices(const qc_report *report);

/* The exit code: 0, all as expected; 1, something was not, or one device ran no case or is gone; 2,
 * no device ran a case. */
int qc_report_gate(const qc_report *report);

/* ---- files/load.c ---- */

/* A file with this name marks an output folder whose run has not written its results. */
#define QC_UNFINISHED_NAME "UNFINISHED"

/* Adds the devices of a run's folder, or of one device's folder. Refuses a folder with none, and an
 * unfinished one. Passes over a user's copies of devices' folders, and says so on standard error.
 * The files are not needed afterwards, so the same folder may be written to. The
 * devices have no verdicts until they are merged or compared. */
bool qc_report_load(qc_report *report, const char *folder, qc_error *error);

/* ---- merge.c ---- */

/* Joins the shards of each device, and gives new slugs. Refuses runs that don't belong together.
 * A shard that is absent is no error here: it fails the gate. */
bool qc_report_merge(qc_report *report, qc_error *error);

/* ---- compare.c ---- */

/* Marks regressions, fixes, losses and slowdowns, which from now on decide the gate. Refuses runs
 * that have no device in common, or of which one only compiled.
 * `old` may be freed afterwards. */
bool qc_report_compare(qc_report *report, const qc_report *old, qc_error *error);

/* Refuses a run unless all of its devices only compiled, or all executed, as the argument says. */
bool qc_report_check_kind(const qc_report *old, bool compile_only, qc_error *error);

/* After a comparison: the gate also fails on statistics that got worse by more than these limits,
 * which are as for qc_statistics_find. Refuses any limit on results that are not of `compile`. */
bool qc_report_limit_growth(qc_report *report, const qc_strings *limits, qc_error *error);

/* ---- files/save.c ---- */

/* Makes the folder if need be, and writes each device's folder in it, and bench.json if any case
 * was timed. Each file appears whole or not at all. */
bool qc_report_write(const qc_report *report, const char *folder, qc_error *error);

#endif
