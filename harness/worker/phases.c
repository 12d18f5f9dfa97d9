#include "harness/worker/phases.h"

#include "util/clock.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

#define MAX_DEPTH 16
#define MAX_SPANS 20000

typedef struct open_phase {
    char name[QC_PHASE_CAPACITY];
    double start;
} open_phase;

struct qc_phases {
    qc_activity *activity;
    qc_observer observer;
    open_phase open[MAX_DEPTH + 1]; /* the first stands for our own phase, and has no name */
    size_t depth;                   /* may pass MAX_DEPTH; those phases are only counted */
    /* An error closes its phases on the way out, and came from the last that was opened. */
    qc_phase latest;
    size_t latest_depth;
    qc_reply traced; /* only its spans */
    bool has_features;
    qc_strings features; /* that the task's problem uses */
};

static void add_span(qc_phases *phases, const char *name, double start, double seconds,
                     bool on_device) {
    if (phases->observer.tracing && phases->traced.span_count < MAX_SPANS) {
        qc_reply_add_span(&phases->traced, name, start, seconds, on_device);
    }
}

static double time_if_tracing(const qc_phases *phases) {
    return phases->observer.tracing ? qc_now() : 0;
}

static void show_backend_phase(qc_phases *phases) {
    memcpy(phases->activity->backend_phase, phases->open[phases->depth].name, QC_PHASE_CAPACITY);
}

static void backend_enters(void *user, const char *name) {
    qc_phases *phases = user;
    if (++phases->depth <= MAX_DEPTH) {
        open_phase *phase = &phases->open[phases->depth];
        (void)snprintf(phase->name, sizeof phase->name, "%s", name ? name : "");
        phase->start = time_if_tracing(phases);
        phases->latest_depth = phases->depth;
        show_backend_phase(phases);
    }
}

static void backend_leaves(void *user) {
    qc_phases *phases = user;
    if (phases->depth > 0 && phases->depth-- <= MAX_DEPTH) {
        const open_phase *phase = &phases->open[phases->depth + 1];
        add_span(phases, phase->name, phase->start, time_if_tracing(phases) - phase->start, false);
        show_backend_phase(phases);
    }
}

static void device_span(void *user, const char *name, double start_seconds, double seconds) {
    qc_phases *phases = user;
    if (name && phases->depth <= MAX_DEPTH) {
        add_span(phases, name, phases->open[phases->depth].start + start_seconds, seconds, true);
    }
}

static void uses_features(void *user, const char *const *features) {
    qc_phases *phases = user;
    phases->has_features = true;
    qc_strings_free(&phases->features);
    qc_strings_add_all(&phases->features, features);
}

qc_phases *qc_phases_new(qc_activity *activity) {
    qc_phases *phases = qc_allocate(1, sizeof *phases);
    phases->activity = activity;
    phases->observer = (qc_observer){.struct_size = sizeof(qc_observer),
                                     .user = phases,
                                     .enter = backend_enters,
                                     .leave = backend_leaves,
                                     .device_span = device_span,
                                     .uses_features = uses_features};
    return phases;
}

void qc_phases_free(qc_phases *phases) {
    qc_reply_free(&phases->traced);
    qc_strings_free(&phases->features);
    free(phases);
}

const qc_observer *qc_phases_observer(qc_phases *phases) {
    return &phases->observer;
}

/* Also closes what the backend left open. */
static void show_phase(qc_phases *phases, qc_phase phase) {
    phases->activity->phase = phase;
    phases->depth = 0;
    phases->open[0].start = time_if_tracing(phases);
    show_backend_phase(phases);
}

void qc_phases_begin_task(qc_phases *phases, bool trace) {
    phases->observer.tracing = trace;
    qc_phases_enter(phases, QC_PHASE_NONE);
}

void qc_phases_enter(void *phases, qc_phase phase) {
    qc_phases *self = phases;
    self->latest = phase;
    self->latest_depth = 0;
    show_phase(self, phase);
}

void qc_phases_leave(void *phases) {
    qc_phases *self = phases;
    const double start = self->open[0].start;
    add_span(self, qc_phase_name(self->latest), start, time_if_tracing(self) - start, false);
    show_phase(self, QC_PHASE_NONE);
}

void qc_phases_end_task(qc_phases *phases, qc_reply *reply) {
    if (qc_record_fatal(&reply->record)) {
        const char *inner = phases->open[phases->latest_depth].name;
        reply->record.phase = phases->latest;
        reply->record.backend_phase = *inner ? qc_duplicate(inner) : NULL;
    }
    reply->record.has_features = phases->has_features;
    reply->record.features = phases->features;
    phases->has_features = false;
    phases->features = (qc_strings){0};
    reply->spans = phases->traced.spans;
    reply->span_count = phases->traced.span_count;
    phases->traced = (qc_reply){0};
}
