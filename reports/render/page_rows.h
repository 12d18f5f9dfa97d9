/* Chooses the cases that index.html lists, and those whose details it shows. */
#ifndef QC_REPORTS_RENDER_PAGE_ROWS_H
#define QC_REPORTS_RENDER_PAGE_ROWS_H

#include "reports/results/report.h"

/* In order of name, with a cell for each device. */
typedef struct qc_page_rows {
    const qc_report *report;
    const qc_row **cells; /* NULL where the device does not have the case */
    size_t count;
    size_t total; /* with those left out */
} qc_page_rows;

static inline const qc_row *qc_page_cell(const qc_page_rows *rows, size_t row, size_t device) {
    return rows->cells[row * rows->report->count + device];
}

/* The first device that has the row's case. */
size_t qc_page_row_device(const qc_page_rows *rows, size_t row);

/* About `most` at most. Groups' examples stay, then cases that need attention, then the rest; a
 * class that does not fit is thinned evenly. Free `cells` afterwards. */
qc_page_rows qc_page_rows_select(const qc_report *report, size_t most);

typedef struct qc_page_place {
    size_t turn; /* its place in its group's queue */
    size_t row, device;
} qc_page_place;

/* A new array of the cells that have details worth showing, the most deserving first: each group's
 * example, and then the groups' other cases in turns. */
qc_page_place *qc_page_rank_details(const qc_page_rows *rows, size_t *count);

#endif
