/* Cases of the built-in catalogue, for tests. Each call fails the test where it cannot be done. */
#ifndef QC_TESTS_CASES_MADE_H
#define QC_TESTS_CASES_MADE_H

#include "cases/cases.h"
#include "cases/values.h"

qc_spec spec_named(const char *name);

/* Built, filled and predicted; qc_case_free ends it. */
void make_case(qc_case *built, const qc_spec *spec, uint64_t seed);

/* Of the sizes, parameters, values and ranges. */
uint64_t case_hash(const qc_case *built);

void for_each_case(qc_suite suite, qc_spec_sink *sink, void *user);

/* Of a conv or a deconv. Gives the greatest magnitude of an accumulator. */
int64_t assert_conv_gemm_equals_loop(const qc_case *built);

#endif
