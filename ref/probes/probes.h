/* The problems that probes solve, by the name of their family. */
#ifndef QC_REF_PROBES_PROBES_H
#define QC_REF_PROBES_PROBES_H

#include "ref/probes/problem.h"

/* Or NULL. */
const qc_probe_problem *qc_probe_problem_find(const char *family);

static inline uint64_t qc_probe_words(qc_probe_width width, const uint32_t *parameters) {
    return width.words + (uint64_t)width.words_a_step * parameters[QC_PROBE_STEPS];
}

#endif
