/* The problems that probes solve, by the name of their family. */
#ifndef QC_REF_PROBES_PROBES_H
#define QC_REF_PROBES_PROBES_H

#include "qconform/probe.h"
#include "ref/ref.h"

struct qc_probe_item;

/* Words in one item: so many, and so many more for each step. */
typedef struct qc_probe_width {
    uint32_t words, words_a_step;
} qc_probe_width;

typedef struct qc_probe_problem {
    const char *family;
    void (*predict)(const struct qc_probe_item *item);
    qc_probe_width input, output;
    qc_type output_type; /* QC_TYPE_I32 or QC_TYPE_F32; inputs are always words */
} qc_probe_problem;

/* Or NULL. */
const qc_probe_problem *qc_probe_problem_find(const char *family);

static inline uint64_t qc_probe_words(qc_probe_width width, const uint32_t *parameters) {
    return width.words + (uint64_t)width.words_a_step * parameters[QC_PROBE_STEPS];
}

qc_ref_predictor qc_ref_probe;

#endif
