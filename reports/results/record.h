/* What became of one case on one device: the `cases` of results.json (docs/formats.md). */
#ifndef QC_REPORTS_RESULTS_RECORD_H
#define QC_REPORTS_RESULTS_RECORD_H

#include "reports/results/mismatch.h"
#include "reports/results/pipelines.h"
#include "reports/results/status.h"
#include "reports/results/timing.h"
#include "util/strings.h"

typedef enum qc_skip_kind {
    QC_SKIP_KIND_NONE,
    QC_SKIP_KIND_FEATURE,
    QC_SKIP_KIND_LIMIT,
    QC_SKIP_KIND_DECLINED,
    QC_SKIP_KIND_NOT_BUILT,
    QC_SKIP_KIND_LISTED,
    QC_SKIP_KIND_COUNT
} qc_skip_kind;

/* "" for none. */
const char *qc_skip_kind_name(qc_skip_kind kind);
qc_skip_kind qc_skip_kind_parse(const char *name);

/* What a worker is doing. */
typedef enum qc_phase {
    QC_PHASE_NONE,
    QC_PHASE_LOADING,
    QC_PHASE_LISTING,
    QC_PHASE_OPENING,
    QC_PHASE_DATA,
    QC_PHASE_REFERENCE,
    QC_PHASE_POISON,
    QC_PHASE_PREPARE,
    QC_PHASE_RESIZE,
    QC_PHASE_COMPILE,
    QC_PHASE_RUN,
    QC_PHASE_COMPARISON,
    QC_PHASE_TIMING,
    QC_PHASE_CLOSING,
    QC_PHASE_COUNT
} qc_phase;

/* "" for none. */
const char *qc_phase_name(qc_phase phase);

/* Shares of a case's expected outputs, which tell how much a Pass proves. */
typedef struct qc_proof {
    double saturated;
    double constant;
    double two_answers;
    bool weak;
} qc_proof;

/* The facet in which `fuzz` names the fault that a failure was reduced to. */
#define QC_FAULT_FACET "fault"
#define QC_FAULT_NOT_REDUCED "not reduced"

/* The facet that names the file of a case of --program. */
#define QC_FILE_FACET "file"

typedef struct qc_facet {
    char *key, *value;
} qc_facet;

/* It owns all that it points to. A pointer is NULL where the member does not apply. */
typedef struct qc_record {
    char *name;
    qc_status status;
    qc_skip_kind skip_kind;
    double seconds;
    char *reason;
    char *description;
    char *layer; /* the name that a file of shapes gives it */
    /* The version of the selected suite that added the case; 0 where it came from no suite. */
    uint32_t since;
    qc_facet *facets;
    size_t facet_count;

    /* Where a crash or a hang happened, and the backend's own name for its part of that phase. */
    qc_phase phase;
    char *backend_phase;
    char *output;     /* the end of what the worker printed */
    char *needs_case; /* the case that must run first for this one to fail */
    char *chosen_kernel;
    /* The device's optional features that the case used, where the backend says. */
    bool has_features;
    qc_strings features;

    bool has_proof;
    qc_proof proof;
    qc_mismatch *mismatch;
    qc_timing *timing;
    /* Of `compile`: those that the case was the first to build in its worker. */
    qc_pipeline_list pipelines;
} qc_record;

/* The reason is copied, and may be NULL. */
qc_record qc_record_make(qc_status status, const char *reason);
qc_record qc_record_copy(const qc_record *record);

/* Leaves zeros. */
void qc_record_free(qc_record *record);

void qc_record_add_facet(qc_record *record, const char *key, const char *value);

/* The innermost phase by name, as reports show it; or NULL. */
const char *qc_record_phase(const qc_record *record);

/* Crash or Timeout: the worker is gone. */
bool qc_record_fatal(const qc_record *record);

/* Never NULL. */
const char *qc_record_reason(const qc_record *record);

/* For a failure that a rerun did not show. */
void qc_record_make_flake(qc_record *record);

#endif
