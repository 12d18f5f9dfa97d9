/* One device's results. A case takes about 250 bytes of memory; its details wait in a temporary
 * file. Running out of memory ends the program with exit code 2. */
#ifndef QC_REPORTS_RESULTS_RESULTS_H
#define QC_REPORTS_RESULTS_RESULTS_H

#include "reports/results/expectations.h"
#include "reports/results/identity.h"
#include "reports/results/record.h"

#include <stdint.h>

typedef struct qc_results qc_results;

/* Stands for a set of names, whatever their order. Start from zeros, and add each name once. */
typedef struct qc_name_set {
    uint64_t count, hash;
} qc_name_set;

void qc_name_set_add(qc_name_set *set, const char *name);

/* How a run was made. All of it is copied. Strings may be NULL; lists end with NULL, or are NULL.
 */
typedef struct qc_header {
    const char *release;        /* of qconform */
    const char *suite;          /* "smoke", "standard" or "full"; NULL for other selections */
    uint32_t suite_version;     /* always given */
    const char *const *command; /* argv */
    uint64_t seed;              /* 0 is the default, and the only one that can conform */
    uint32_t shard_index, shard_count; /* from 1; a count of 0 is no sharding */
    const char *label;
    qc_name_set selection; /* before sharding */
    qc_name_set must_pass; /* `standard` for this backend's catalogue, whatever was selected */
    int64_t started;       /* Unix time */

    const char *backend_name, *backend_version;
    /* The rest, as the user gave it, also makes the commands that rerun a case. */
    const char *backend_library;        /* NULL for the built-in backend */
    const char *const *backend_options; /* without those that stand for the next two */
    const char *fault, *shader_dir;
    const char *manifest;        /* --driver, or NULL */
    const char *device_argument; /* the --device that picks this one alone, or NULL for no need */
    double timeout;              /* 0 where not given, like the repeats */
    uint32_t repeat;
    bool validate;

    const char *slug;
    const qc_identity *device;
} qc_header;

/* The expectations may be NULL, and must outlive the calls up to qc_results_finish. */
qc_results *qc_results_new(const qc_header *header, const qc_expectations *expectations);
void qc_results_free(qc_results *results);

/* One record with a raw status, in any order. Every selected case needs one, Missing included. A
 * timing puts the case in bench.json, in the charts and under the slowdown gate. */
bool qc_results_add(qc_results *results, const qc_record *record, bool must_pass, qc_error *error);

/* Something that fails the gate whatever the cases say: the driver died on loading, the run ended
 * early, a required feature is absent. One sentence, shown in every report. */
void qc_results_add_problem(qc_results *results, const char *text);

/* After the last record. Refuses a name that came twice. */
bool qc_results_finish(qc_results *results, double wall_seconds, qc_error *error);

#endif
