/* The table of cases inside index.html, as JSON. page/data.js unpacks it. */
#ifndef QC_REPORTS_RENDER_PAGE_COLUMNS_H
#define QC_REPORTS_RENDER_PAGE_COLUMNS_H

#include "reports/render/page_rows.h"
#include "util/json.h"

/* A new object: names, facets and each device's results, packed by column. */
json_t *qc_page_columns_json(const qc_page_rows *rows);

/* A new object: the descriptions of as many rows as fit in about `budget` bytes. */
json_t *qc_page_descriptions_json(const qc_page_rows *rows, size_t budget);

#endif
