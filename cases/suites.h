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

/* The same as if the backend had no limits but its kernels' flags. */
void qc_suite_generate_as_drawn(const qc_catalogue *catalogue, qc_suite suite, uint32_t version,
                                qc_spec_sink *sink, void *user);

/* `standard` with other random draws, for each `variation` but 0. Cases that have none come again.
 */
void qc_suite_vary(const qc_catalogue *catalogue, uint64_t variation, qc_spec_sink *sink,
                   void *user);

/* One case for every kernel of that version that takes shapes and supports this one. `rotation`,
 * the shape's number in its list, picks the layout pair. False where the shape is past the limits.
 */
bool qc_shape_generate(const qc_catalogue *catalogue, uint32_t version, const qc_shape *shape,
                       uint32_t rotation, qc_spec_sink *sink, void *user, qc_error *error);

#endif
