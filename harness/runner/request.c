#include "harness/runner/request.h"

#include "harness/base/base.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define QUOTED_BYTES 400

static int compare_requests(const void *left, const void *right) {
    const qc_request *a = *(const qc_request *const *)left;
    const qc_request *b = *(const qc_request *const *)right;
    if (a->pipeline != b->pipeline) {
        return a->pipeline < b->pipeline ? -1 : 1;
    }
    return strcmp(a->name, b->name);
}

size_t *qc_requests_by_pipeline(const qc_request *requests, size_t count) {
    const void **sorted = qc_allocate(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++) {
        sorted[i] = &requests[i];
    }
    qsort(sorted, count, sizeof *sorted, compare_requests);
    size_t *order = qc_allocate(count, sizeof *order);
    for (size_t i = 0; i < count; i++) {
        order[i] = (size_t)((const qc_request *)sorted[i] - requests);
    }
    free(sorted);
    return order;
}

size_t qc_requests_pipeline_end(const qc_request *requests, const size_t *order, size_t count,
                                size_t begin) {
    size_t end = begin;
    while (end < count && requests[order[end]].pipeline == requests[order[begin]].pipeline) {
        end++;
    }
    return end;
}

json_t *qc_record_new(qc_status status, const char *reason) {
    return json_pack("{s:s, s:o*}", "status", qc_status_name(status), "reason",
                     reason ? qc_text_json(reason) : NULL);
}

qc_status qc_record_status(const json_t *record) {
    return qc_status_parse(qc_member(record, "status"));
}

void qc_record_explain(const json_t *record, const char *preface, qc_error *text) {
    qc_error_set(text, "%s%s", preface, qc_member(record, "reason"));
    const char *output = qc_member(record, "output");
    size_t end = output ? strlen(output) : 0;
    while (end > 0 && isspace((unsigned char)output[end - 1])) {
        end--;
    }
    if (end > 0) {
        size_t begin = end > QUOTED_BYTES ? end - QUOTED_BYTES : 0;
        qc_error_set(text, "%s; its last output: %.*s", text->text, (int)(end - begin),
                     output + begin);
    }
    for (char *newline = text->text; (newline = strchr(newline, '\n'));) {
        *newline = ' ';
    }
}

bool qc_json_fatal(const json_t *record) {
    qc_status status = qc_record_status(record);
    return status == QC_STATUS_CRASH || status == QC_STATUS_TIMEOUT;
}
