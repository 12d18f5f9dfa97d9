/* The work goes in rounds, each one batch of the runner. While a failure is being reduced, a round
 * is its next candidate and a drawn case for each other worker. */
#include "harness/fuzz/search.h"

#include "harness/fuzz/draws.h"
#include "harness/os/signals.h"
#include "harness/session/progress.h"
#include "util/clock.h"
#include "util/memory.h"
#include "util/text.h"

#include <math.h>
#include <stdlib.h>

#define ROUND_SECONDS 1.0
/* After the time is up, for the reductions that are due. */
#define GRACE_SECONDS 60.0
/* The share of the time for failures that may be no more than a fault that is already known. */
#define SUSPECTS_SHARE 0.3
/* With this many failures waiting, more would only add to the queue. */
#define MAX_WAITING 200
/* Drawn cases in a row that had all been run before, after which none is taken to be left. */
#define MAX_REPEATED_DRAWS 50000

typedef struct waiting_failure {
    qc_spec spec;
    qc_record record;
    size_t compared; /* with this many of the table's signatures */
    bool suspect;    /* it may show one of them */
} waiting_failure;

typedef struct fuzz_search {
    qc_findings *findings;
    const qc_session *session;
    qc_draws *draws;
    bool exhausted;
    double started, deadline;
    double round_cost; /* by the cases' estimates: what takes about ROUND_SECONDS */
    double suspects_seconds;
    waiting_failure *waiting;
    size_t waiting_count;
    qc_progress progress;

    /* The present round. A candidate is its first request. */
    qc_selection round;
    qc_record *candidate_record;
    qc_ending ending;
    qc_error *why;
} fuzz_search;

static void show_progress(fuzz_search *self) {
    if (!qc_progress_is_due(&self->progress)) {
        return;
    }
    const qc_findings *findings = self->findings;
    size_t found = 0;
    for (size_t i = 0; i < findings->table.count; i++) {
        found += !findings->table.faults[i].known;
    }
    const long left = lround(fmax(0, self->deadline - qc_now()));
    char *line = qc_format(
        "%s: %zu cases, %zu failed, %zu new faults, %zu to reduce, %ld:%02ld left",
        self->progress.label, findings->cases + self->waiting_count,
        findings->failures + self->waiting_count, found, self->waiting_count, left / 60, left % 60);
    qc_progress_show(&self->progress, line);
    free(line);
}

/* ---- A round ---- */

static bool is_candidate(const fuzz_search *self, size_t request) {
    return self->candidate_record && request == 0;
}

static bool stop_unless(fuzz_search *self, bool good) {
    self->ending = good ? self->ending : QC_ENDING_REFUSED;
    return good;
}

static bool starting(void *user, size_t request) {
    fuzz_search *self = user;
    const qc_device_run *device = self->findings->device;
    return is_candidate(self, request) ||
           stop_unless(self, qc_journal_start(device->plan->journal, device->number,
                                              self->round.requests[request].name, self->why));
}

static bool finished(void *user, size_t request, qc_record *record) {
    fuzz_search *self = user;
    const qc_request *drawn = &self->round.requests[request];
    show_progress(self);
    if (is_candidate(self, request)) {
        *self->candidate_record = *record;
    } else if (qc_status_failed(record->status)) {
        waiting_failure failure = {.record = *record};
        qc_spec_parse(self->session->catalogue, drawn->name, &failure.spec, self->why);
        qc_replace(&failure.record.name, "%s", drawn->name);
        self->waiting =
            qc_allocated(realloc(self->waiting, (self->waiting_count + 1) * sizeof failure));
        self->waiting[self->waiting_count++] = failure;
    } else {
        return stop_unless(self, qc_findings_add(self->findings, drawn, record, self->why));
    }
    *record = (qc_record){0};
    return true;
}

static bool is_unexpected(void *user, size_t request, qc_status status) {
    (void)status;
    return !is_candidate(user, request);
}

static bool may_draw(const fuzz_search *self) {
    return !self->exhausted && qc_now() < self->deadline;
}

/* Gives its estimated cost. */
static double draw_one(fuzz_search *self) {
    const qc_fault_table *table = &self->findings->table;
    const size_t before = self->round.count;
    for (size_t tries = 0; self->round.count == before; tries++) {
        qc_spec spec;
        char name[QC_NAME_CAPACITY];
        if (tries == MAX_REPEATED_DRAWS ||
            !qc_draws_next(self->draws, table->signatures, table->signature_count, &spec)) {
            self->exhausted = true;
            return 0;
        }
        qc_spec_print(&spec, name);
        if (!qc_dictionary_find(&self->findings->recorded, name)) {
            qc_selection_add(&self->round, &spec);
        }
    }
    const qc_request *request = &self->round.requests[before];
    const bool compiles = before == 0 || request[-1].pipeline != request->pipeline;
    return request->seconds + (compiles ? request->pipeline_seconds : 0);
}

static void run_round(fuzz_search *self, qc_batch batch) {
    batch.requests = self->round.requests;
    batch.count = self->round.count;
    batch.in_order = self->candidate_record != NULL;
    batch.user = self;
    batch.starting = starting;
    batch.finished = finished;
    batch.is_unexpected = is_unexpected;
    const qc_ending ending = qc_runner_run(self->findings->device->pool, &batch, self->why);
    self->ending = self->ending == QC_ENDING_COMPLETE ? ending : self->ending;
    qc_selection_free(&self->round);
}

static void search_for_a_while(fuzz_search *self) {
    const double start = qc_now();
    const double share = fmin(1, (self->deadline - start) / ROUND_SECONDS);
    const size_t workers = qc_pool_slots(self->findings->device->pool);
    double cost = 0;
    while (!self->exhausted && (self->round.count < workers || cost < share * self->round_cost)) {
        cost += draw_one(self);
    }
    run_round(self, qc_session_batch(self->session, QC_ACTION_RUN));
    self->round_cost = cost * fmin(2, ROUND_SECONDS / (qc_now() - start));
}

/* ---- Reducing ---- */

static bool try_candidate(void *user, const qc_batch *batch, const qc_request *request,
                          qc_record *record, qc_error *error) {
    fuzz_search *self = user;
    const qc_batch usual = qc_session_batch(self->session, QC_ACTION_RUN);
    /* A drawn case must not meet the short timeout or the many repeats of a hard reduction. */
    const bool shared = batch->timeout == usual.timeout && batch->task.repeat == usual.task.repeat;
    *record = (qc_record){0};
    qc_selection_add_request(&self->round, request);
    while (shared && may_draw(self) && self->waiting_count < MAX_WAITING &&
           self->round.count < qc_pool_slots(self->findings->device->pool)) {
        draw_one(self);
    }
    self->candidate_record = record;
    run_round(self, *batch);
    self->candidate_record = NULL;
    if (self->ending != QC_ENDING_COMPLETE) {
        *error = *self->why;
        return false;
    }
    qc_session_complete(self->session, request, record);
    return true;
}

/* First those that can be no fault that is known. QC_NO_REQUEST where none is due. */
static size_t next_to_reduce(fuzz_search *self) {
    const qc_fault_table *table = &self->findings->table;
    for (size_t i = 0; i < self->waiting_count; i++) {
        waiting_failure *failure = &self->waiting[i];
        failure->suspect =
            failure->suspect || qc_fault_table_suspect(table, failure->compared, &failure->spec,
                                                       failure->record.status) != QC_NO_FAULT;
        failure->compared = table->signature_count;
        if (!failure->suspect) {
            return i;
        }
    }
    const bool affordable = self->suspects_seconds <= SUSPECTS_SHARE * (qc_now() - self->started);
    return self->waiting_count && (affordable || self->exhausted) ? 0 : QC_NO_REQUEST;
}

static void reduce(fuzz_search *self, size_t index) {
    qc_findings *findings = self->findings;
    const double start = qc_now();
    qc_selection one = {0};
    qc_selection_add(&one, &self->waiting[index].spec);
    const qc_shrink_settings settings = {.pool = findings->device->pool,
                                         .deadline = self->deadline + GRACE_SECONDS,
                                         .user = self,
                                         .try_case = try_candidate};
    qc_shrinking reduced;
    qc_error error;
    if (!qc_shrink(self->session, &settings, one.requests, &reduced, &error)) {
        if (self->ending == QC_ENDING_COMPLETE) {
            *self->why = error;
            self->ending = QC_ENDING_REFUSED;
        }
    } else if (!reduced.cut_short) {
        waiting_failure *failure = &self->waiting[index];
        const size_t faults = findings->table.count;
        if (!qc_status_failed(reduced.record.status)) {
            /* It does not fail alone, so its folder has the case as it was drawn. */
            qc_shrinking_keep_failure(&reduced, &failure->record);
            qc_session_complete(self->session, &reduced.request, &reduced.record);
        }
        if (qc_findings_add_reduced(findings, one.requests, &failure->record, &reduced,
                                    self->why)) {
            self->suspects_seconds += failure->suspect ? qc_now() - start : 0;
            qc_record_free(&failure->record);
            *failure = self->waiting[--self->waiting_count];
        } else {
            self->ending = qc_interruption() ? QC_ENDING_INTERRUPTED : QC_ENDING_REFUSED;
        }
        if (findings->table.count > faults) {
            const qc_found_fault *fault = &findings->table.faults[faults];
            qc_progress_clear(&self->progress);
            qc_note("%s: fault %s, after %.0f s: %s", self->progress.label, fault->label,
                    qc_now() - self->started, fault->title);
        }
    }
    qc_shrinking_free(&reduced);
    qc_selection_free(&one);
}

/* Without `all`, only as many suspects as keep the queue short. */
static void give_up_on_waiting(fuzz_search *self, bool all) {
    size_t kept = 0;
    for (size_t i = 0; i < self->waiting_count; i++) {
        waiting_failure *failure = &self->waiting[i];
        if (!all && !(failure->suspect && self->waiting_count - (i - kept) > MAX_WAITING / 2)) {
            self->waiting[kept++] = *failure;
            continue;
        }
        qc_error error;
        if (!qc_findings_add_unreduced(self->findings, &(qc_request){.name = failure->record.name},
                                       &failure->record, &error)) {
            *self->why = error;
            self->ending = QC_ENDING_REFUSED;
        }
        qc_record_free(&failure->record);
    }
    self->waiting_count = kept;
}

static void take_up_unfinished(fuzz_search *self) {
    const qc_findings *findings = self->findings;
    for (uint32_t i = 0; i < findings->journalled.count; i++) {
        qc_spec spec;
        qc_error ignored;
        if (findings->unfinished[i] &&
            qc_spec_parse(self->session->catalogue, findings->journalled.texts[i], &spec,
                          &ignored)) {
            qc_selection_add(&self->round, &spec);
        }
    }
    run_round(self, qc_session_batch(self->session, QC_ACTION_RUN));
}

qc_ending qc_search_run(qc_findings *findings, const qc_strings *globs, uint64_t seed,
                        double seconds, qc_error *why) {
    const qc_device_run *device = findings->device;
    const qc_session *session = &device->plan->session;
    /* A resumed search goes on with other cases. */
    const qc_draw_settings settings = {
        session->catalogue, globs, device->target->identity.features.items,
        findings->journalled.count ? qc_hash_number(seed, findings->journalled.count) : seed};
    fuzz_search self = {.findings = findings, .session = session, .started = qc_now(), .why = why};
    self.deadline = self.started + seconds;
    self.draws = qc_draws_new(&settings, why);
    if (!self.draws) {
        return QC_ENDING_REFUSED;
    }
    qc_progress_begin_open(&self.progress, device->target->slug.text);
    take_up_unfinished(&self);
    /* Each search runs at least one round, however short its time. */
    for (bool first = true; self.ending == QC_ENDING_COMPLETE; first = false) {
        const size_t due = next_to_reduce(&self);
        if (due != QC_NO_REQUEST && qc_now() < self.deadline + GRACE_SECONDS) {
            reduce(&self, due);
        } else if (first || may_draw(&self)) {
            give_up_on_waiting(&self, false);
            search_for_a_while(&self);
        } else {
            break;
        }
    }
    give_up_on_waiting(&self, true);
    qc_progress_end(&self.progress);
    if (self.exhausted) {
        qc_note("%s: the globs leave no further case to draw", self.progress.label);
    }
    qc_draws_free(self.draws);
    free(self.waiting);
    return self.ending;
}
