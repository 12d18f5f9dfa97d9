/* The limits that a kernel states in its catalogue entry, and a backend's own answer. */
#ifndef QC_CASES_LIMITS_H
#define QC_CASES_LIMITS_H

#include "cases/case.h"

/* A backend's `takes`. NULL takes every problem. */
typedef bool qc_takes(const qc_problem *problem, qc_message *message);

typedef void qc_limit_sink(void *user, const char *name, int64_t value);

/* Each limit that the kernel has, under the name that results give it. One with no number is 1. */
void qc_kernel_limits(const qc_kernel *kernel, qc_limit_sink *sink, void *user);

/* Whether it has a limit, beside the flags that the generators keep to by themselves. */
bool qc_kernel_states_limits(const qc_kernel *kernel);
bool qc_catalogue_states_limits(const qc_catalogue *catalogue);

/* A zero point of int8, as a tensor of that type has it. */
static inline int32_t qc_stored_zero_point(int32_t zero_point, qc_type type) {
    return type == QC_TYPE_U8 ? zero_point - INT8_MIN : zero_point;
}

/* A case as the backend sees it. It points into itself and into the case. */
typedef struct qc_case_problem {
    const qc_tensor *tensors[QC_MAX_TENSORS];
    const qc_stage *stages[QC_MAX_STAGES];
    qc_problem problem;
} qc_case_problem;

void qc_case_problem_make(qc_case_problem *made, const qc_case *built, const char *name);

/* For a case that gets no data: the zero points that its name fixes, and ordinary values for the
 * other zero points, a clamp and alpha. */
void qc_case_assume_parameters(qc_case *built);

/* Whether the problem is within its kernels' limits, and the backend takes it. If not, the message
 * says why. */
bool qc_problem_is_taken(const qc_problem *problem, qc_takes *takes, qc_message *message);

/* The same for a runnable case in each of its shapes, whatever the seed. It draws no data. */
bool qc_spec_is_taken(const qc_spec *spec, qc_takes *takes);

#endif
