/* The planners of probes, and what a row tells them. */
#ifndef QC_GPU_KERNELS_PROBES_PLAN_H
#define QC_GPU_KERNELS_PROBES_PLAN_H

#include "gpu/kernels/rows.h"

typedef enum qc_probe_need {
    /* Binding 2: */
    QC_PROBE_NEEDS_UNIFORMS = 1 << 0,      /* the push constants again */
    QC_PROBE_NEEDS_SAMPLED_IMAGE = 1 << 1, /* the input again */
    QC_PROBE_NEEDS_STORAGE_IMAGE = 1 << 2,
    /* Constant 3: */
    QC_PROBE_NEEDS_VARIANT = 1 << 3,
    QC_PROBE_NEEDS_LOOP_FLAG = 1 << 4, /* whether there is more than one step */
    /* Others: */
    QC_PROBE_NEEDS_HOST_INPUT = 1 << 5,
    QC_PROBE_NEEDS_LITERAL_SIZE = 1 << 6, /* the shader fixes its local size */
    QC_PROBE_NEEDS_SUBGROUP_SIZE = 1 << 7,
    QC_PROBE_NEEDS_ONLY_X_SIZE = 1 << 8, /* one constant, of x times y */
} qc_probe_need;

typedef struct qc_probe_details {
    const char *module;
    uint32_t needs;        /* a mask of qc_probe_need */
    uint32_t shared_words; /* for each invocation, at most */
} qc_probe_details;

/* One dispatch, with an invocation for each item. */
qc_planner qc_plan_probe;

/* Several dispatches: a long loop in short pieces; one for each step, with nothing between them;
 * and two for each step, which rewrite a scratch buffer. */
qc_planner qc_plan_probe_pieces, qc_plan_probe_passes, qc_plan_probe_rewrites;

/* A grid over a matrix product: an invocation for one result or for four, or a subgroup for one
 * cooperative matrix. */
qc_planner qc_plan_probe_elements, qc_plan_probe_quads, qc_plan_probe_matrices;

#endif
