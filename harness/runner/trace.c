#include "harness/runner/trace.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct qc_trace {
    FILE *file;
    const char *path;
    double origin;
    bool started;
    int device;
    size_t named_workers;
};

/* In whole nanoseconds since the origin, so that rounding cannot push a span out of its parent. */
typedef struct span {
    const char *name;
    long long begin, end;
    bool on_device;
    size_t order;
} span;

qc_trace *qc_trace_open(const char *path, qc_error *error) {
    FILE *file = fopen(path, "we");
    if (!file) {
        qc_error_set(error, "cannot write the trace %s: %s", path, strerror(errno));
        return NULL;
    }
    qc_trace *trace = qc_allocate(1, sizeof *trace);
    *trace = (qc_trace){.file = file, .path = path, .origin = qc_now()};
    (void)fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[", file);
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

static void write_span(qc_trace *trace, size_t worker, const span *part, const char *category,
                       json_t *arguments) {
    write_event(trace, worker,
                json_pack("{s:s, s:s, s:s, s:f, s:f, s:o*}", "ph", "X", "name", part->name, "cat",
                          category, "ts", (double)part->begin / 1e3, "dur",
                          (double)(part->end - part->begin) / 1e3, "args", arguments));
}

void qc_trace_turn_to(qc_trace *trace, size_t device, const char *name) {
    trace->device = (int)device + 1;
    trace->named_workers = 0;
    if (name) {
        write_name(trace, 0, "process_name", qc_text_json(name));
    }
}

static span make_span(const qc_trace *trace, const char *name, double start, double seconds) {
    start -= trace->origin;
    return (span){
        .name = name, .begin = llround(start * 1e9), .end = llround((start + seconds) * 1e9)};
}

/* Parents first: they begin no later, and a worker reports them after their children. */
static int compare_spans(const void *left, const void *right) {
    const span *a = left;
    const span *b = right;
    if (a->begin != b->begin) {
        return a->begin < b->begin ? -1 : 1;
    }
    return a->order > b->order ? -1 : 1;
}

/* Viewers need strict nesting, which times from a device's own clock do not promise: a dispatch
 * that overlaps the one before starts at its end, and none outlasts its phase. */
static void write_nested(qc_trace *trace, size_t worker, span whole, span *parts, size_t count) {
    long long *ends = qc_allocate(count + 1, sizeof *ends);
    size_t depth = 0;
    long long device_free = whole.begin;
    ends[0] = whole.end;
    qsort(parts, count, sizeof *parts, compare_spans);
    for (span *part = parts; part < parts + count; part++) {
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
                  const json_t *record) {
    for (; trace->named_workers <= worker; trace->named_workers++) {
        write_name(trace, trace->named_workers, "thread_name",
                   json_sprintf("worker %zu", trace->named_workers + 1));
    }
    span whole = make_span(trace, name ? name : "start a worker", start, qc_now() - start);
    write_span(trace, worker, &whole, name ? "case" : "worker",
               json_pack("{s:O}", "status", json_object_get(record, "status")));

    json_t *reported = json_object_get(record, "spans");
    span *parts = qc_allocate(json_array_size(reported), sizeof *parts);
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(reported); i++) {
        const char *label = NULL;
        double begin = 0;
        double seconds = 0;
        int on_device = 0;
        if (json_unpack(json_array_get(reported, i), "[sFFb]", &label, &begin, &seconds,
                        &on_device) == 0) {
            parts[count] = make_span(trace, label, begin, seconds);
            parts[count].on_device = on_device;
            parts[count++].order = i;
        }
    }
    write_nested(trace, worker, whole, parts, count);
    free(parts);
}

bool qc_trace_close(qc_trace *trace, qc_error *error) {
    (void)fputs("\n]}\n", trace->file);
    bool written = !ferror(trace->file);
    if (fclose(trace->file) != 0 || !written) {
        written =
            qc_error_set(error, "cannot write the trace %s: %s", trace->path, strerror(errno));
    }
    free(trace);
    return written;
}
