/* The pipelines of `compile`, for the page's view of statistics. */
#ifndef QC_REPORTS_RENDER_PAGE_PIPELINES_JSON_H
#define QC_REPORTS_RENDER_PAGE_PIPELINES_JSON_H

#include "reports/results/report.h"
#include "util/json.h"

/* A new array with a list for each device, as page/statistics.d.ts has it. Where there are too
 * many, those with a change or a product come first. */
json_t *qc_page_pipelines_json(const qc_report *report);

#endif
