/* The inside of qc_results, for reports/ alone. */
#ifndef QC_REPORTS_RESULTS_TABLE_H
#define QC_REPORTS_RESULTS_TABLE_H

#include "reports/results/results.h"
#include "reports/results/spool.h"
#include "util/dictionary.h"

#define QC_SCHEMA 1
#define QC_MAX_FACETS 56

/* Ten digits give back any fp32 or int32 value. */
#define QC_JSON_FLAGS (JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(10))

typedef enum qc_change {
    QC_CHANGE_NONE,
    QC_CHANGE_REGRESSION,
    QC_CHANGE_LOSS,
    QC_CHANGE_SLOWDOWN,
    QC_CHANGE_FIX,
    QC_CHANGE_COUNT
} qc_change;

typedef struct qc_case {
    char *name;
    qc_extent details; /* the record's other members, as a JSON object */
    float seconds;
    float elements;             /* of a wrong tensor; 0 where unknown */
    float median_before;        /* of a timed case, in the run that it was compared with */
    uint32_t reason, skip_kind; /* numbers in `texts` */
    uint32_t patterns;          /* bit n - 1 stands for number n in `pattern_ids` */
    uint8_t first_pattern;
    uint8_t status, raw, before; /* qc_status */
    uint8_t change;              /* qc_change */
    uint8_t group;               /* from 1; 0 for none */
    bool must_pass, weak, timed;
    /* Entry n - 1 is for key number n, and is a number in `values[n - 1]`; 0 where it is absent. */
    uint16_t facets[QC_MAX_FACETS];
} qc_case;

struct qc_results {
    json_t *header; /* results.json without its cases */
    qc_case *cases; /* sorted by name, once finished */
    size_t count;
    qc_dictionary keys, values[QC_MAX_FACETS], texts, pattern_ids;
    qc_spool *spool;
    const qc_expectations *expectations;
    char *source; /* the file that it was loaded from, or NULL */
    size_t twin;  /* how many devices just like it came before it in the same run */
};

static inline json_t *qc_results_member(const qc_results *results, const char *key) {
    return json_object_get(results->header, key);
}

static inline const char *qc_case_reason(const qc_results *results, const qc_case *item) {
    return qc_dictionary_text(&results->texts, item->reason);
}

/* ---- results.c ---- */

/* Takes over the header, and a share of the spool. */
qc_results *qc_results_from(json_t *header, qc_spool *spool);

/* A new case at the end, good until the next. */
qc_case *qc_results_append(qc_results *results, const char *name);

/* Puts the cases in order, and refuses a name that is there twice. */
bool qc_results_sort(qc_results *results, qc_error *error);

/* Works out the groups, the coverage and the verdicts. */
void qc_results_analyse(qc_results *results);

/* "" where the case has no such facet. */
const char *qc_case_facet(const qc_results *results, const qc_case *item, const char *key);

/* A new object, or NULL where there are none. */
json_t *qc_case_details(const qc_results *results, const qc_case *item);

/* ---- row.c ---- */

/* A record as results.json holds it. Members that the table keeps are removed from the object. */
qc_case *qc_record_read(qc_results *results, json_t *record, qc_error *error);
bool qc_case_set_facet(qc_results *results, qc_case *item, const char *key, const char *value,
                       qc_error *error);
void qc_case_add_pattern(qc_results *results, qc_case *item, const char *id);
const char *qc_change_name(qc_change change);

/* ---- header.c ---- */

json_t *qc_header_json(const qc_header *header);
bool qc_name_set_is(const qc_name_set *set, const json_t *stored);

/* Whether both are from one build of a driver, on one model of device, under one label. */
bool qc_results_same_device(const qc_results *a, const qc_results *b);

/* ---- Members of the header that are worked out from the cases ---- */

void qc_results_find_groups(qc_results *results);
void qc_results_find_coverage(qc_results *results);
void qc_results_find_verdicts(qc_results *results);
void qc_results_find_notes(qc_results *results);

#endif
