/* Cases planned for a made-up device, with no driver. */
#ifndef QC_TESTS_KERNELS_PLANNED_H
#define QC_TESTS_KERNELS_PLANNED_H

#include "cases/case.h"
#include "cases/cases.h"
#include "gpu/job/job.h"

#define GUARD_BYTES 256

#define INT8_MATRIX(m, n, k)                                                                       \
    { {m, n, k}, {'s', 8}, {'s', 8}, {'s', 32}, {'s', 32}, false }

#define HALF_MATRIX(m, n, k)                                                                       \
    { {m, n, k}, {'f', 16}, {'f', 16}, {'f', 32}, {'f', 32}, false }

typedef struct planned {
    qc_case built;
    qc_job job;
    qc_outcome outcome;
    qc_error error;
} planned;

/* Every feature, wide limits, and 16x16x32 matrices whose sums may be fp32. */
qc_traits large_gpu(void);

/* The same with only the limits that Vulkan guarantees. */
qc_traits least_gpu(void);

/* The tensors hold zeros. */
planned *plan_spec(const qc_spec *spec, const qc_traits *traits);
planned *plan_name(const char *name, const qc_traits *traits);
void planned_free(planned *plan);

uint32_t count_commands(const qc_job *job, qc_command_kind kind);

/* The nth dispatch of a module, or NULL. */
const qc_command *find_dispatch(const qc_job *job, const char *module, uint32_t nth);

/* `note` adds to a qc_strings what each case of standard reaches, once. That must be just these. */
void assert_standard_reaches(const char *const *tilings, size_t count, qc_spec_sink *note);

#endif
