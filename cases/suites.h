/* Lists of cases, generated from a catalogue. */
#ifndef QC_CASES_SUITES_H
#define QC_CASES_SUITES_H

#include "cases/generator.h"

/* The newest version of the suites' lists, which a bare `standard` stands for. */
#define QC_SUITE_VERSION 2

/* Each case once, in a fixed order, with its `since`. smoke is part of standard, and standard of
 * full. A version's list starts with the whole list of the version before. */
void qc_suite_generate(const qc_catalogue *catalogue, qc_suite suite, uint32_t version,
                       qc_spec_sink *sink, void *user);

/* The same for a list of ops, which ends with NULL, in place of qc_case_ops. */
void qc_suite_generate_ops(const qc_case_op *const *ops, const qc_catalogue *catalogue,
                           qc_suite suite, uint32_t version, qc_spec_sink *sink, void *user);

/* The same for some kernels only. The filter gets the sink's `user`. */
void qc_suite_generate_wanted(const qc_catalogue *catalogue, qc_suite suite, uint32_t version,
                              qc_kernel_filter *wanted, qc_spec_sink *sink, void *user);

/* The same as if the backend had no limits but its kernels' flags. */
void qc_suite_generate_as_drawn(const qc_catalogue *catalogue, qc_suite suite, uint32_t version,
                                qc_spec_sink *sink, void *user);

/* `standard` with other random draws, for each `variation` but 0. Cases that have none come again.
 */
void qc_suite_vary(const qc_catalogue *catalogue, uint64_t variation, qc_spec_sink *sink,
                   void *user);

/* One of the shapes of --shapes. */
typedef struct qc_user_shape {
    qc_shape shape;
    bool is_product; /* of matrices, and held as matrix/matrix.h says. Otherwise it has a window */
    bool batched_weights;
} qc_user_shape;

typedef struct qc_shape_request {
    const qc_catalogue *catalogue;
    uint32_t version;
    qc_user_shape listed;
    const char *options; /* as a name spells them, or NULL. Each case has them all */
    uint32_t rotation;   /* the shape's number in its list, which picks the layout pair */
} qc_shape_request;

/* Whether some op that takes shapes has those options. */
bool qc_shape_options_check(const char *options, qc_error *error);

/* On the kernels of the shape's own op. */
typedef enum qc_shape_fate {
    QC_SHAPE_SELECTED,
    QC_SHAPE_UNSUPPORTED,
    QC_SHAPE_PAST_LIMITS,
    QC_SHAPE_ONE_TOO_MANY /* for whoever takes the cases */
} qc_shape_fate;

/* One case for every kernel of that version that supports the shape, or an operand of it. Unless it
 * is selected, the error says why. */
qc_shape_fate qc_shape_generate(const qc_shape_request *request, qc_spec_sink *sink, void *user,
                                qc_error *error);

#endif
