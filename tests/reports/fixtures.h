/* Small runs and files for the tests of reports/. */
#ifndef QC_TESTS_REPORTS_FIXTURES_H
#define QC_TESTS_REPORTS_FIXTURES_H

#include "reports/results/report.h"
#include "reports/results/table.h"
#include "reports/results/wording.h"
#include "tests/unit.h"

/* A test group's setup and teardown: it runs in an empty folder of its own. */
int enter_scratch(void **state);
int leave_scratch(void **state);

/* Gives the path back. */
const char *write_file(const char *path, const char *text);

/* From names with spaces between them. */
qc_name_set name_set(const char *names);

/* Finished results from "a=Pass b=Skip:feature". A name that starts with x is not must-pass. */
qc_results *make_results(qc_header header, const qc_expectations *expectations, const char *cases);

qc_report report_of(qc_results *first, qc_results *second);

/* `which` is "gate" or "conformance". */
const char *verdict_of(const qc_results *results, const char *which);

void assert_contains(const char *text, const char *part);

#endif
