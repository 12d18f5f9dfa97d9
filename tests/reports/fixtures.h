/* Small runs and files for the tests of reports/. */
#ifndef QC_TESTS_REPORTS_FIXTURES_H
#define QC_TESTS_REPORTS_FIXTURES_H

#include "reports/lists/lists.h"
#include "reports/results/report.h"
#include "tests/unit.h"

/* A test group's setup and teardown: it runs in an empty folder of its own. */
int enter_scratch(void **state);
int leave_scratch(void **state);

/* Gives the path back. */
const char *write_file(const char *path, const char *text);

/* From names with spaces between them. */
qc_name_set name_set(const char *names);

/* Finished results from "a=Pass b=Skip:feature". A name that starts with x is not must-pass. */
qc_results *make_results(qc_header header, const qc_lists *lists, const char *cases);

qc_report report_of(qc_results *first, qc_results *second);

/* For one device with no name, from the texts of its three files. NULL where they are refused. */
qc_lists *load_lists(const char *baseline, const char *flakes, const char *skips, qc_error *error);

void assert_contains(const char *text, const char *part);

#endif
