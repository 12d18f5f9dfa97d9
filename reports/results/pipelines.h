/* What `compile` learns of each pipeline: the `pipelines` of results.json (docs/formats.md). */
#ifndef QC_REPORTS_RESULTS_PIPELINES_H
#define QC_REPORTS_RESULTS_PIPELINES_H

#include "util/strings.h"

typedef struct qc_figure {
    char *name;
    double value;
} qc_figure;

/* What the driver's compiler made of a pipeline. */
typedef struct qc_compiled {
    double seconds;
    qc_figure *statistics; /* in the driver's order */
    size_t statistic_count;
    bool has_machine_code;
    qc_strings instructions; /* the dot and matrix instructions in that code */
} qc_compiled;

/* Passes over what measures nothing, such as a hash or a NaN. */
void qc_compiled_add_statistic(qc_compiled *compiled, const char *name, double value);

/* NULL where it has none of that name. */
const qc_figure *qc_compiled_statistic(const qc_compiled *compiled, const char *name);

/* It owns all that it points to. */
typedef struct qc_pipeline_record {
    char *name;
    char *example;       /* a case that uses it */
    qc_strings products; /* the forms of dot and matrix products in its SPIR-V */
    qc_compiled now;
    bool compared; /* the earlier run had it too */
    qc_compiled before;
} qc_pipeline_record;

/* Start from zeros. */
typedef struct qc_pipeline_list {
    qc_pipeline_record *items;
    size_t count;
} qc_pipeline_list;

/* A new item of zeros, good until the next. */
qc_pipeline_record *qc_pipeline_list_add(qc_pipeline_list *list);

/* Adds copies. `example` is for those that have none, and may be NULL. */
void qc_pipeline_list_add_all(qc_pipeline_list *list, const qc_pipeline_list *from,
                              const char *example);

/* Puts them in order of name, and keeps one of each: several workers may have built it. */
void qc_pipeline_list_sort(qc_pipeline_list *list);

/* Gives each its `before`. Both lists are sorted. */
void qc_pipeline_list_compare(qc_pipeline_list *list, const qc_pipeline_list *old);

/* Leaves zeros. */
void qc_pipeline_list_free(qc_pipeline_list *list);

#endif
