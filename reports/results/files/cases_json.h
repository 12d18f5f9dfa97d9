/* The `cases` of results.json, to and from a table. */
#ifndef QC_REPORTS_RESULTS_FILES_CASES_JSON_H
#define QC_REPORTS_RESULTS_FILES_CASES_JSON_H

#include "reports/results/files/json_stream.h"
#include "reports/results/table.h"

/* Appends the records of the array that comes next. */
bool qc_cases_read(qc_json_stream *stream, qc_table *table, qc_error *error);

/* The array, with a line for each case so that grep and diff are of use. False, with errno set, if
 * the details cannot be read back. */
bool qc_cases_write(FILE *file, const qc_table *table);

/* A new object: a row's details as they are stored, with the members that we don't know. */
json_t *qc_row_details_json(const qc_table *table, const qc_row *row);

#endif
