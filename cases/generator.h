/* What the ops' generators share: where cases go, and how layouts are chosen. */
#ifndef QC_CASES_GENERATOR_H
#define QC_CASES_GENERATOR_H

#include "cases/kernel.h"
#include "cases/op.h"
#include "util/dictionary.h"

typedef enum qc_suite { QC_SUITE_SMOKE, QC_SUITE_STANDARD, QC_SUITE_FULL } qc_suite;

/* Whether the cases whose names start with that op and that kernel are wanted. */
typedef bool qc_kernel_filter(void *user, const qc_case_op *op, const qc_kernel *kernel);

typedef struct qc_generator {
    const qc_catalogue *catalogue; /* only the kernels up to `version`, the oldest first */
    const qc_catalogue *whole_catalogue;
    const qc_case_op *op;
    qc_suite suite;
    uint32_t version;         /* whose additions are being drawn */
    uint64_t variation;       /* 0 for the suites themselves; any other gives other draws */
    bool as_drawn;            /* no case is redrawn for the backend's limits */
    qc_kernel_filter *wanted; /* NULL wants every kernel */
    qc_spec_sink *sink;
    void *user;
    qc_dictionary names; /* of the cases so far */
} qc_generator;

/* One way to draw an op's cases. Once its version is released, it must always draw the same. */
typedef struct qc_generator_kind {
    uint32_t since; /* the version of the suites that it came in */
    void (*generate)(qc_generator *generator, const qc_kernel *kernel);
    /* Its cases have stages on other kernels, so a later version's kernels can make more of them
     * runnable. */
    bool uses_other_kernels;
} qc_generator_kind;

/* How many draws of one kind each suite holds. Each suite's are the first of the next one's. */
typedef struct qc_counts {
    uint32_t smoke, standard, full;
} qc_counts;

uint32_t qc_generator_count(const qc_generator *generator, qc_counts counts);

/* The smallest suite that holds that draw. */
qc_suite qc_counts_suite(qc_counts counts, uint32_t draw);

/* A spec of the generator's op, with nothing else set but the kernel. */
qc_spec qc_generator_spec(const qc_generator *generator, const qc_kernel *kernel);

/* Numbers for one draw, which no other draw changes. The forms of a family get the same ones, so
 * that where one fails and its twin passes, the form is the only difference. */
qc_random qc_generator_random(const qc_generator *generator, const qc_kernel *kernel,
                              const char *kind, uint32_t draw);

/* Gives a drawn case its kernel's schemes, and redraws it if the backend does not take it. False
 * where it is not runnable. One for which the backend takes no other stays as it is, so that runs
 * show it as declined. */
bool qc_generator_suit(const qc_generator *generator, qc_spec *spec);

/* Suits the case, and adds it to `smallest` and the suites above it unless it is there already. */
void qc_generator_emit(qc_generator *generator, qc_suite smallest, qc_spec spec);

/* A size below, at, above, at a multiple of or past a multiple of an edge, as `which` goes round.
 */
#define QC_EDGE_SIZES 5
int32_t qc_size_near_edge(int32_t edge, uint32_t which);

/* The number of layout combinations that the spec's kernel takes. */
uint32_t qc_layouts_count(const qc_spec *spec);

/* Goes through every combination as `turn` counts up. */
void qc_layouts_rotate(qc_spec *spec, uint32_t turn);

/* Goes through as few combinations as give each layout to the kernel's family, in and out. */
void qc_layouts_rotate_few(qc_spec *spec, uint32_t turn);

/* The few in smoke, where pipelines are what takes time, and all of them elsewhere. */
void qc_layouts_choose(qc_spec *spec, qc_suite smallest, uint32_t turn);

/* Mostly leaves the zero points to the seed, and sometimes gives them an end of the range. */
void qc_draw_zero_points(qc_spec *spec, qc_random *random);

/* One of the op's kinds of data that version 1 has, as `turn` goes round. */
qc_data qc_data_rotate(const qc_spec *spec, uint32_t turn);

#endif
