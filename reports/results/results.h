/* One device's results: all that its results.json holds (docs/formats.md). Running out of memory
 * ends the program with exit code 2. */
#ifndef QC_REPORTS_RESULTS_RESULTS_H
#define QC_REPORTS_RESULTS_RESULTS_H

#include "reports/results/applied_lists.h"
#include "reports/results/backend_limits.h"
#include "reports/results/cause.h"
#include "reports/results/coverage.h"
#include "reports/results/group.h"
#include "reports/results/header.h"
#include "reports/results/scope.h"
#include "reports/results/statistics.h"

typedef enum qc_verdict_kind {
    QC_VERDICT_NONE, /* of conformance, after a planted fault or replaced shaders */
    QC_VERDICT_PASSED,
    QC_VERDICT_FAILED,
    QC_VERDICT_INCOMPLETE,  /* of conformance */
    QC_VERDICT_NO_EVIDENCE, /* of the gate */
    QC_VERDICT_COUNT
} qc_verdict_kind;

const char *qc_verdict_name(qc_verdict_kind kind);

/* The cases of the kernels, or those that test the shader compiler alone. */
typedef struct qc_part_counts {
    size_t ran, failed;
} qc_part_counts;

typedef struct qc_verdict {
    qc_verdict_kind kind;
    char *reason;
    qc_scope scope; /* of one that passed */
} qc_verdict;

void qc_verdict_free(qc_verdict *verdict);

/* The shards that have been merged into one device's results. */
typedef struct qc_merged_shards {
    uint32_t count;    /* of the whole run; 0 where no shard was merged */
    uint32_t *present; /* their indices, ascending */
    size_t present_count;
    qc_strings partial_options; /* such as "--validate", where only some of them had it */
} qc_merged_shards;

/* The earlier run that the results were compared with. Each row has its own change. */
typedef struct qc_earlier_run {
    char *source; /* its results.json; NULL where it did not have this device */
    char *slug, *driver_version, *label;
    int64_t started;
    uint32_t suite_version; /* 0 where unknown */
    size_t ran;             /* how many of its cases did */
    /* How many of those no shard of this run has. Only a shard that was compared as it ran knows.
     */
    size_t unselected;
    bool knows_unselected;
    bool is_shard;
    /* These results are a shard, and other shards may have the cases that it lacks. */
    bool partial;
    qc_strings vanished_names; /* the first of those that ran there and have no result here */
    /* The slugs of its devices that have no partner in this run. They fail the run's gate, and not
     * this device's. The first device of a run holds them. */
    qc_strings lost_devices;
    qc_strings notes;    /* how it differs from this run in ways that weaken the comparison */
    qc_strings narrowed; /* a sentence for each kernel that now takes less */
    /* By each kernel that now takes more: how many of its cases ran there, and were declined. */
    qc_named_numbers widened_ran, widened_declined;
    qc_strings max_growth; /* the limits for qc_statistics_find */
    char *unknown_members; /* JSON text, or NULL */
} qc_earlier_run;

static inline bool qc_earlier_run_had_device(const qc_earlier_run *earlier) {
    return earlier->source || earlier->ran;
}

/* Frees the struct too. It may be NULL. */
void qc_earlier_run_free(qc_earlier_run *earlier);

typedef struct qc_results {
    qc_header header;
    qc_table table;
    qc_pipeline_list pipelines; /* of `compile` */
    double wall_seconds;
    qc_strings problems, run_notes;
    bool driver_changed;       /* while the run went on, so the results are of no one build */
    qc_applied_lists *lists;   /* NULL where none were applied */
    qc_backend_limits *limits; /* NULL unless the backend is a plug-in of interface 2 or later */
    qc_merged_shards merged;
    qc_causes causes;        /* from `explain` */
    qc_earlier_run *against; /* NULL where there was no comparison */
    /* JSON texts: what a later release, or a user's script, added to the files that were loaded. */
    qc_strings unknown_members;
    char *source; /* the file that it was loaded from, or NULL */
    /* Names of the renamed device folders that it, or results merged into it, were loaded from. */
    qc_strings read_from;
    /* Borrowed, while a shard runs: the names that the other shards have. Otherwise NULL. */
    const qc_dictionary *other_shards;
    /* Not stored: the --seconds to suggest, if `explain` has just run out of time. Otherwise 0. */
    double explain_seconds_wanted;
    size_t twin; /* how many devices just like it came before it in the same run */

    /* Worked out from the above, by qc_results_judge: */
    size_t status_counts[QC_STATUS_COUNT], change_counts[QC_RUN_CHANGE_COUNT];
    size_t vanished; /* cases that ran in the earlier run, and have no result here */
    size_t replaced; /* those that do not count among them, since wider limits brought others */
    qc_part_counts kernels, compiler_tests;
    qc_verdict conformance, gate;
    qc_strings notes;   /* what a reader must know to weigh the run */
    qc_strings caveats; /* those notes that limit what the verdicts say of the driver */
    qc_run_coverage coverage;

    /* After qc_groups_find. The largest is first. */
    qc_group *groups;
    size_t group_count;
} qc_results;

/* Copies the header. */
qc_results *qc_results_new(const qc_header *header);
void qc_results_free(qc_results *results);

/* One record with a raw status, in any order. Every selected case needs one, Missing included. A
 * timing puts the case in bench.json, in the charts and under the slowdown gate. */
bool qc_results_add(qc_results *results, const qc_record *record, bool must_pass, qc_error *error);

/* Something that fails the gate whatever the cases say: the driver died on loading, the run ended
 * early, a required feature is absent. One sentence, shown in every report. */
void qc_results_add_problem(qc_results *results, const char *text);

/* A sentence for every report that does not fail the gate. It is kept when results are loaded. */
void qc_results_add_note(qc_results *results, const char *text);

/* After the last record. Refuses a name that came twice. */
bool qc_results_finish(qc_results *results, double wall_seconds, qc_error *error);

/* Whether it was merged from only some of its shards. */
bool qc_results_lack_shards(const qc_results *results);

/* Of finished results, with the limits of their comparison. */
qc_statistics qc_results_statistics(const qc_results *results);

void qc_results_drop_groups(qc_results *results);

#endif
