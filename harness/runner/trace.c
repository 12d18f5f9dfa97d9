#include "harness/runner/trace.h"

#include "util/clock.h"
#include "util/json.h"
#include "util/memory.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define START "{\"displayTimeUnit\":\"ms\",\"traceEvents\":["

struct qc_trace {
    FILE *file;
    const char *path;
    char *draft; /* NULL where it goes straight to a pipe, a device or a link */
    double origin;
    bool started;
    int device;
    size_t named_workers;
};

/* In whole nanoseconds since the origin, so that rounding cannot push a span out of its parent. */
typedef struct interval {
    const char *name;
    long long begin, end;
    bool on_device;
    size_t order;
} interval;

/* An empty file holds nothing to lose, and mktemp makes one. */
static bool may_replace(const char *path) {
    struct stat about;
    if (stat(path, &about) != 0 || !S_ISREG(about.st_mode) || about.st_size == 0) {
        return true;
    }
    char start[sizeof START] = "";
    FILE *file = fopen(path, "re");
    bool ours = file && fread(start, 1, sizeof start - 1, file) && strcmp(start, START) == 0;
    if (file) {
        (void)fclose(file);
    }
    return ours;
}

qc_trace *qc_trace_open(const char *path, qc_error *error) {
    if (!may_replace(path)) {
        qc_error_set(error,
                     "%s is not a trace that qconform wrote, so it is not replaced; move it, or "
                     "give --trace another file",
                     path);
        return NULL;
    }
    struct stat about;
    bool direct = lstat(path, &about) == 0 && !S_ISREG(about.st_mode);
    char *draft = direct ? NULL : qc_format("%s.%ld.partial", path, (long)getpid());
    FILE *file = fopen(direct ? path : draft, "we");
    if (!file) {
        qc_error_set(error, "cannot write the trace %s: %s", path, strerror(errno));
        free(draft);
        return NULL;
    }
    qc_trace *trace = qc_allocate(1, sizeof *trace);
    *trace = (qc_trace){.file = file, .path = path, .draft = draft, .origin = qc_now()};
    (void)fputs(START, file);
    return trace;
}

static void write_event(qc_trace *trace, size_t worker, json_t *event) {
    json_object_set_new(event, "pid", json_integer(trace->device));
    json_object_set_new(event, "tid", json_integer((json_int_t)worker + 1));
    (void)fputs(trace->started ? ",\n" : "\n", trace->file);
    json_dumpf(event, trace->file, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(event);
    trace->started = true;
}

static void write_name(qc_trace *trace, size_t worker, const char *kind, json_t *name) {
    write_event(trace, worker,
                json_pack("{s:s, s:s, s:{s:o}}", "ph", "M", "name", kind, "args", "name", name));
}

static void write_span(qc_trace *trace, size_t worker, const interval *part, const char *category,
                       json_t *arguments) {
    write_event(trace, worker,
                json_pack("{s:s, s:s, s:s, s:f, s:f, s:o*}", "ph", "X", "name", part->name, "cat",
                          category, "ts", (double)part->begin / 1e3, "dur",
                          (double)(part->end - part->begin) / 1e3, "args", arguments));
}

void qc_trace_set_device(qc_trace *trace, size_t device, const char *name) {
    trace->device = (int)device + 1;
    trace->named_workers = 0;
    if (name) {
        write_name(trace, 0, "process_name", qc_text_json(name));
    }
}

static interval make_span(const qc_trace *trace, const char *name, double start, double seconds) {
    start -= trace->origin;
    return (interval){
        .name = name, .begin = llround(start * 1e9), .end = llround((start + seconds) * 1e9)};
}

/* Parents first: they begin no later, and a worker reports them after their children. */
static int compare_spans(const void *left, const void *right) {
    const interval *a = left;
    const interval *b = right;
    if (a->begin != b->begin) {
        return a->begin < b->begin ? -1 : 1;
    }
    return a->order > b->order ? -1 : 1;
}

/* Viewers need strict nesting, which times from a device's own clock do not promise: a dispatch
 * that overlaps the one before starts at its end, and none outlasts its phase. */
static void write_nested(qc_trace *trace, size_t worker, interval whole, interval *parts,
                         size_t count) {
    long long *ends = qc_allocate(count + 1, sizeof *ends);
    size_t depth = 0;
    long long device_free = whole.begin;
    ends[0] = whole.end;
    qsort(parts, count, sizeof *parts, compare_spans);
    for (interval *part = parts; part < parts + count; part++) {
        while (depth > 0 && ends[depth] <= part->begin) {
            depth--;
        }
        part->begin = part->begin > device_free ? part->begin : device_free;
        part->end = part->end < ends[depth] ? part->end : ends[depth];
        if (part->end < part->begin) {
            continue;
        }
        write_span(trace, worker, part, part->on_device ? "device" : "phase", NULL);
        if (part->on_device) {
            device_free = part->end;
        } else {
            ends[++depth] = part->end;
        }
    }
    free(ends);
}

void qc_trace_add(qc_trace *trace, size_t worker, const char *name, double start,
                  const qc_reply *reply) {
    for (; trace->named_workers <= worker; trace->named_workers++) {
        write_name(trace, trace->named_workers, "thread_name",
                   json_sprintf("worker %zu", trace->named_workers + 1));
    }
    interval whole = make_span(trace, name ? name : "start a worker", start, qc_now() - start);
    write_span(trace, worker, &whole, name ? "case" : "worker",
               json_pack("{s:s}", "status", qc_status_name(reply->record.status)));

    interval *parts = qc_allocate(reply->span_count, sizeof *parts);
    for (size_t i = 0; i < reply->span_count; i++) {
        const qc_span *reported = &reply->spans[i];
        parts[i] = make_span(trace, reported->name, reported->start, reported->seconds);
        parts[i].on_device = reported->on_device;
        parts[i].order = i;
    }
    write_nested(trace, worker, whole, parts, reply->span_count);
    free(parts);
}

bool qc_trace_close(qc_trace *trace, bool keep, qc_error *error) {
    (void)fputs("\n]}\n", trace->file);
    bool written = !ferror(trace->file);
    written = fclose(trace->file) == 0 && written &&
              (!keep || !trace->draft || rename(trace->draft, trace->path) == 0);
    if (!written) {
        qc_error_set(error, "cannot write the trace %s: %s", trace->path, strerror(errno));
    }
    if (trace->draft) {
        unlink(trace->draft);
    }
    free(trace->draft);
    free(trace);
    return written;
}
