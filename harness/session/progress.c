#include "harness/session/progress.h"

#include "harness/os/terminal.h"
#include "util/clock.h"
#include "util/memory.h"
#include "util/text.h"

#include <stdlib.h>

#define TERMINAL_SECONDS 0.1
#define LOG_SECONDS 30.0
#define PRINTED_RESULTS 10

void qc_progress_begin_open(qc_progress *progress, const char *label) {
    const double now = qc_now();
    *progress = (qc_progress){
        .label = label, .terminal = qc_terminal_width() > 0, .started = now, .shown = now};
}

bool qc_progress_is_due(const qc_progress *progress) {
    return qc_now() - progress->shown > (progress->terminal ? TERMINAL_SECONDS : LOG_SECONDS);
}

void qc_progress_show(qc_progress *progress, const char *line) {
    if (progress->terminal) {
        /* A line that wraps cannot be drawn over. */
        (void)fprintf(stderr, "\r%.*s\033[K", qc_terminal_width() - 1, line);
    } else {
        (void)fprintf(stderr, "%s\n", line);
    }
    progress->shown = qc_now();
}

static void show(qc_progress *progress, double now) {
    char left[48] = "";
    double elapsed = now - progress->started;
    if (elapsed > 1 && progress->done_cost > 0) {
        long seconds = (long)(elapsed * (progress->total_cost / progress->done_cost - 1) + 0.5);
        (void)snprintf(left, sizeof left, ", about %ld:%02ld left", seconds / 60, seconds % 60);
    }
    char *line = qc_format("%s: %zu/%zu cases, %zu unexpected%s", progress->label, progress->done,
                           progress->total, progress->unexpected, left);
    qc_progress_show(progress, line);
    free(line);
}

void qc_progress_begin(qc_progress *progress, const char *label, const qc_request *requests,
                       size_t count, double repeats) {
    qc_progress_begin_open(progress, label);
    progress->total = count;
    progress->costs = qc_allocate(count, sizeof(double));
    size_t *order = qc_requests_by_pipeline(requests, count);
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
        end = qc_requests_pipeline_end(requests, order, count, begin);
        for (size_t i = begin; i < end; i++) {
            const qc_request *request = &requests[order[i]];
            double cost =
                request->seconds * repeats + request->pipeline_seconds / (double)(end - begin);
            progress->costs[order[i]] = cost;
            progress->total_cost += cost;
        }
    }
    free(order);
    if (progress->terminal) {
        show(progress, progress->started);
    }
}

void qc_progress_clear(qc_progress *progress) {
    if (progress->terminal && progress->shown > 0) {
        (void)fputs("\r\033[K", stderr);
        progress->shown = 0;
    }
}

void qc_progress_step(qc_progress *progress, size_t request, const qc_record *record,
                      qc_status status) {
    progress->done++;
    progress->done_cost += progress->costs[request];
    if (!qc_status_expected(status) && ++progress->unexpected <= PRINTED_RESULTS) {
        const char *reason = record->reason;
        qc_progress_clear(progress);
        (void)fprintf(stderr, "%s: %s %s%s", progress->label, qc_status_name(status), record->name,
                      reason ? ": " : "");
        qc_text_print(stderr, reason ? reason : "");
        (void)fputc('\n', stderr);
    }
    if (qc_progress_is_due(progress)) {
        show(progress, qc_now());
    }
}

void qc_progress_end(qc_progress *progress) {
    qc_progress_clear(progress);
    free(progress->costs);
}
