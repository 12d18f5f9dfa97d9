#include "harness/runner/request.h"

#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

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
