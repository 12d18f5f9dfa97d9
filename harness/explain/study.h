/* All that is known of one op on one device: the cases that ran, and the hypotheses about them. */
#ifndef QC_HARNESS_EXPLAIN_STUDY_H
#define QC_HARNESS_EXPLAIN_STUDY_H

#include "harness/explain/lab.h"
#include "harness/explain/trigger.h"
#include "harness/explain/wrong_values.h"

#define QC_MAX_HYPOTHESES 24
/* Drawing the data of a larger case takes this process too long. */
#define QC_MOST_DRAWN_WORK 4e7

/* One case, and once it ran, what became of it. */
typedef struct qc_sample {
    qc_spec spec;
    uint64_t seed;
    double work; /* multiply-adds and bytes */
    int64_t values[QC_MAX_QUANTITIES];
    bool ran, of_run; /* the latter, if it is no experiment */
    uint32_t symptom; /* the lab's number; 0 for a pass */
    qc_wrong_traits wrong;
    /* A pass says little if the same case fails with other data: it was `lucky`. */
    uint32_t retries; /* with other seeds */
    bool had_default_data, lucky;
    /* Its shape or its weak data can hide a fault. */
    bool is_degenerate;
    uint32_t investigations; /* that started from it */
} qc_sample;

/* Start from zeros. It borrows the samples. */
typedef struct qc_sample_list {
    qc_sample **items;
    size_t count;
} qc_sample_list;

void qc_sample_list_add(qc_sample_list *samples, qc_sample *sample);
void qc_sample_list_free(qc_sample_list *samples);

/* A new array. */
qc_wrong_traits *qc_sample_list_traits(const qc_sample_list *samples);

/* The outcome of testing a rule on new cases, which were sorted by it before they ran. */
typedef struct qc_check {
    size_t inside, inside_failed;
    size_t outside, outside_failed; /* each lacks one condition */
    bool contrasted;                /* for each condition, some case passed that lacks only it */
    bool confirmed;
} qc_check;

typedef struct qc_hypothesis {
    uint32_t symptom;
    qc_trigger trigger;
    qc_sample_list anchors; /* failures for which its trigger must hold */
    /* It accounts only for errors in this range. Milder ones are a wider fault's, and show that
     * this one is absent. */
    qc_severity mildest, severest;
    bool is_ordinary; /* it needs no degenerate case, so that their passes say nothing */
    bool set_aside;   /* it accounts for nothing */
    qc_check check;
    const qc_sample *smallest; /* or NULL */
    qc_strings cases;          /* the names of the run's failures that it was given */
} qc_hypothesis;

typedef struct qc_study {
    qc_lab *lab;
    uint32_t repeat; /* the lab's, whenever it works for this study */
    qc_quantities quantities;
    qc_sample_list samples; /* its own, all of which ran */
    qc_dictionary proposed; /* the name of each case so far: a new one is none of them */
    qc_random random;
    qc_hypothesis hypotheses[QC_MAX_HYPOTHESES];
    size_t hypothesis_count;
    /* Building pipelines can take longer than all else, so experiments ration new ones. */
    qc_dictionary pipelines;
    size_t timed_pipelines;
    double pipeline_seconds;
    int pipeline_allowance;
} qc_study;

/* For the op of that case. */
qc_study *qc_study_new(qc_lab *lab, const qc_spec *example);
void qc_study_free(qc_study *study);

double qc_spec_work(const qc_spec *spec);

/* Measured, but not yet run. The data of a very large case is not drawn. */
qc_sample qc_study_measure(const qc_study *study, const qc_spec *spec, uint64_t seed);

/* Its case, with the zero points that its seed gave written into the name. */
qc_spec qc_study_pinned(const qc_study *study, const qc_sample *sample);

/* Whether no case with that name was proposed before. From now on one was. */
bool qc_study_propose(qc_study *study, const qc_spec *spec);

/* Whether the case needs a pipeline that no experiment has built. */
bool qc_study_needs_pipeline(const qc_study *study, const qc_spec *spec);

/* Keeps a copy of a sample that ran. */
qc_sample *qc_study_keep(qc_study *study, const qc_sample *sample);

/* Runs samples with one seed and different names, fills in their outcomes, and keeps copies of
 * those that ran. They are the study's last. */
void qc_study_run(qc_study *study, qc_sample *samples, size_t count);

/* The kept sample, or NULL where it did not run. */
qc_sample *qc_study_try(qc_study *study, const qc_spec *spec, uint64_t seed);

/* With no trigger and no anchor yet, and for errors of any severity. */
static inline qc_hypothesis qc_hypothesis_for(uint32_t symptom) {
    return (qc_hypothesis){.symptom = symptom, .severest = QC_SEVERITY_UNWRITTEN};
}

/* Whether it is in use, and for failures with that symptom and those patterns. */
bool qc_hypothesis_fits(const qc_hypothesis *hypothesis, uint32_t symptom, uint32_t patterns);

/* Whether the sample failed as the hypothesis's cases do, whatever its trigger says. */
bool qc_hypothesis_shows_in(const qc_hypothesis *hypothesis, const qc_sample *sample);

/* Whether the sample passed, or has only errors that are too mild to be the hypothesis's. */
bool qc_hypothesis_spares(const qc_hypothesis *hypothesis, const qc_sample *sample);

/* Whether the sample is a pass from which the hypothesis may learn. */
static inline bool qc_hypothesis_trusts(const qc_hypothesis *hypothesis, const qc_sample *pass) {
    return qc_hypothesis_spares(hypothesis, pass) && !pass->lucky &&
           !(pass->is_degenerate && hypothesis->is_ordinary);
}

bool qc_hypothesis_covers(const qc_hypothesis *hypothesis, const qc_sample *failure);

/* Whether a hypothesis other than `own`, which may be NULL, accounts for the failure. */
bool qc_study_explains(const qc_study *study, const qc_hypothesis *own, const qc_sample *failure);

/* Whether another hypothesis expects a case with those values to fail. */
bool qc_study_expects_failure(const qc_study *study, const qc_hypothesis *own,
                              const int64_t *values);

/* A new list of the failures that it alone accounts for; if there are none, its anchors. */
qc_sample_list qc_study_failures_of(const qc_study *study, const qc_hypothesis *hypothesis);

/* How many cases passed although they meet its trigger. */
size_t qc_study_passes_of(const qc_study *study, const qc_hypothesis *hypothesis);

/* Whether nearly every case that meets its trigger fails, with some data. */
bool qc_study_finds_sharp(const qc_study *study, const qc_hypothesis *hypothesis);

#endif
