/* The results of one device's cases, a row for each. A case takes about 250 bytes of memory, and
 * the rest of its record waits in a temporary file. */
#ifndef QC_REPORTS_RESULTS_TABLE_H
#define QC_REPORTS_RESULTS_TABLE_H

#include "reports/results/details.h"
#include "util/dictionary.h"

#define QC_MAX_FACETS 128

/* What became of a case since an earlier run. */
typedef enum qc_run_change {
    QC_RUN_CHANGE_NONE,
    QC_RUN_CHANGE_REGRESSION,
    QC_RUN_CHANGE_LOSS,
    QC_RUN_CHANGE_SLOWDOWN,
    QC_RUN_CHANGE_FIX,
    QC_RUN_CHANGE_ADDED_FAILURE, /* the case fails, and the earlier suite version lacked it */
    QC_RUN_CHANGE_COUNT
} qc_run_change;

/* As results.json spells it; "" for none. */
const char *qc_run_change_name(qc_run_change change);
qc_run_change qc_run_change_parse(const char *name);

_Static_assert(QC_PATTERN_COUNT <= 32, "a row has one bit for each pattern");

typedef struct qc_row {
    char *name;
    qc_extent details;
    float seconds;
    float elements;        /* of a wrong tensor; 0 where unknown */
    float median_before;   /* of a timed case, in the run that it was compared with */
    uint32_t reason;       /* a number in the table's `reasons` */
    uint32_t patterns;     /* bit n stands for qc_pattern_id n */
    uint8_t first_pattern; /* qc_pattern_id */
    uint8_t status;        /* qc_status, after baselines and flakes */
    uint8_t raw;           /* qc_status, as the run saw it */
    uint8_t before;        /* raw in the earlier run; QC_STATUS_COUNT where that lacked the case */
    uint8_t change;        /* qc_run_change */
    uint8_t skip_kind;     /* qc_skip_kind */
    uint8_t since;         /* as in qc_record */
    uint8_t group;         /* from 1; 0 for none */
    bool must_pass, weak, timed;
    /* Read them with qc_row_value. They end at the last that the row has, so that the facets of one
     * op cost the rows of the others little. */
    uint8_t column_count;
    uint16_t *facets;
} qc_row;

/* Column n is for `keys.texts[n]`, and holds a number in `values[n]`; 0 where the facet is absent.
 */
static inline uint16_t qc_row_value(const qc_row *row, uint32_t column) {
    return column < row->column_count ? row->facets[column] : 0;
}

/* The optional features that passing cases used. */
typedef struct qc_used_features {
    bool known; /* false where no passing case says */
    qc_strings by_any, by_must_pass;
} qc_used_features;

/* Start from zeros, and a share of a details file. */
typedef struct qc_table {
    qc_row *rows;
    size_t count;
    qc_dictionary keys, values[QC_MAX_FACETS], reasons;
    qc_used_features used_features;
    qc_details_file *details;
} qc_table;

void qc_table_free(qc_table *table);

/* One record with a raw status. */
bool qc_table_add(qc_table *table, const qc_record *record, bool must_pass, qc_error *error);

/* Adds the rows of another table. */
bool qc_table_add_all(qc_table *table, const qc_table *from, qc_error *error);

/* After the last row: puts the rows in order of name, and refuses a name that is there twice. */
bool qc_table_sort(qc_table *table, qc_error *error);

/* ---- Building a row by hand. Its `facets` start as QC_MAX_FACETS zeros of the caller's ---- */

static inline void qc_row_set_value(qc_row *row, uint32_t column, uint16_t value) {
    row->facets[column] = value;
    row->column_count = column < row->column_count ? row->column_count : (uint8_t)(column + 1);
}

/* An empty key or value is no facet. */
bool qc_row_set_facet(qc_table *table, qc_row *row, const char *key, const char *value,
                      qc_error *error);

/* The most telling first. */
void qc_row_add_pattern(qc_row *row, qc_pattern_id id);

/* Once the row has its raw status and `must_pass`: the features that its record names. */
void qc_table_add_features(qc_table *table, const qc_row *row, const qc_strings *features);

/* Copies the row, and gives it this name. Refuses text that is no case's name. */
bool qc_table_append(qc_table *table, const qc_row *row, const char *name, qc_error *error);

/* ---- Reading ---- */

/* The entry of a row's `facets` that holds the key, or QC_MAX_FACETS where no row has it. */
uint32_t qc_table_column(const qc_table *table, const char *key);

/* In a sorted table. NULL where it has no such case. */
const qc_row *qc_table_find(const qc_table *table, const char *name);

/* These give "" for none. */
const char *qc_row_cell(const qc_table *table, const qc_row *row, uint32_t column);
const char *qc_row_facet(const qc_table *table, const qc_row *row, const char *key);
const char *qc_row_reason(const qc_table *table, const qc_row *row);

/* As qc_details_get. */
qc_record qc_row_details(const qc_table *table, const qc_row *row);

#endif
