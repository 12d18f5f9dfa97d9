/* The data inside index.html. page/data.js reads it. */
#ifndef QC_REPORTS_RENDER_PAGE_H
#define QC_REPORTS_RENDER_PAGE_H

#include "reports/render/formats.h"

/* The cases that the page lists, in order of name, with a cell for each device. */
typedef struct qc_rows {
    const qc_report *report;
    const qc_case **cells; /* NULL where the device does not have the case */
    size_t count;
    size_t total; /* with those left out */
} qc_rows;

static inline const qc_case *qc_cell(const qc_rows *rows, size_t row, size_t device) {
    return rows->cells[row * rows->report->count + device];
}

/* The first device that has the row's case. */
size_t qc_row_device(const qc_rows *rows, size_t row);

/* About `most` at most. Groups' examples stay, then cases that need attention, then the rest; a
 * class that does not fit is thinned evenly. Free `cells` afterwards. */
qc_rows qc_rows_select(const qc_report *report, size_t most);

/* A new object: names, facets and each device's results, packed by column. */
json_t *qc_rows_pack(const qc_rows *rows);

/* A new array with an object for each device, from a row's number to the record's details. Groups
 * take turns until `budget` bytes are spent. */
json_t *qc_rows_details(const qc_rows *rows, size_t budget);

/* The bytes that a value takes in the page. With a file, also writes it there. */
size_t qc_page_json(FILE *file, const json_t *value);

bool qc_case_is_example(const qc_results *results, const qc_case *item);

#endif
