/* Each worker goes its own way: it reduces a failure if one is due, and otherwise runs a round of
 * new cases. So a hang or a long reduction holds up no other. */
#include "harness/fuzz/search.h"

#include "harness/fuzz/draws.h"
#include "harness/fuzz/known.h"
#include "harness/os/signals.h"
#include "harness/session/progress.h"
#include "util/clock.h"
#include "util/memory.h"
#include "util/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ROUND_SECONDS 1.0
/* After the time is up, for the reductions that are due. */
#define GRACE_SECONDS 60.0
/* The share of the time for failures that may be no more than a fault that is already known. */
#define SUSPECTS_SHARE 0.3
/* The share of the workers that may be reducing while the others can still draw. */
#define REDUCERS_SHARE 0.75
/* A case that hangs a GPU stops every worker until the reset. A death that takes this long is
 * taken for such a stall, and reductions may spend this share of the time in them. */
#define STALL_SECONDS 1.0
#define STALLS_SHARE 0.2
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
    qc_dictionary taken; /* the findings lack the cases that are running or waiting */
    bool exhausted;
    double started, deadline;
    double suspects_seconds, stalled_seconds;
    waiting_failure *waiting;
    size_t waiting_count;
    size_t workers, reducing, reducing_suspects;
    qc_progress progress;
    qc_ending ending;
    qc_error *why;
} fuzz_search;

/* One worker's part of it. */
typedef struct searcher {
    fuzz_search *search;
    qc_pool *pool;
    qc_selection round;
    double round_cost; /* by the cases' estimates: what takes about ROUND_SECONDS */
    qc_ending ending;
    qc_error why;
} searcher;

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
    const size_t open = self->waiting_count + self->reducing;
    char *line =
        qc_format("%s: %zu cases, %zu failed, %zu new faults, %zu to reduce, %ld:%02ld left",
                  self->progress.label, findings->cases + open, findings->failures + open, found,
                  open, left / 60, left % 60);
    qc_progress_show(&self->progress, line);
    free(line);
}

static bool going(const searcher *self) {
    return self->ending == QC_ENDING_COMPLETE && self->search->ending == QC_ENDING_COMPLETE;
}

static void add_waiting(fuzz_search *search, const waiting_failure *failure) {
    search->waiting =
        qc_allocated(realloc(search->waiting, (search->waiting_count + 1) * sizeof *failure));
    search->waiting[search->waiting_count++] = *failure;
}

/* ---- A round ---- */

static bool stop_unless(searcher *self, bool good) {
    self->ending = good ? self->ending : QC_ENDING_REFUSED;
    return good;
}

static bool starting(void *user, size_t request) {
    searcher *self = user;
    const qc_device_run *device = self->search->findings->device;
    return stop_unless(self, qc_journal_start(device->plan->journal, device->number,
                                              self->round.requests[request].name, &self->why));
}

static bool finished(void *user, size_t request, qc_record *record) {
    searcher *self = user;
    fuzz_search *search = self->search;
    const qc_request *drawn = &self->round.requests[request];
    show_progress(search);
    if (!qc_status_failed(record->status)) {
        return stop_unless(self, qc_findings_add(search->findings, drawn, record, &self->why));
    }
    waiting_failure failure = {.record = *record};
    qc_spec_parse(search->session->catalogue, drawn->name, &failure.spec, &self->why);
    qc_replace(&failure.record.name, "%s", drawn->name);
    add_waiting(search, &failure);
    *record = (qc_record){0};
    return true;
}

/* A rerun takes a new worker, and a GPU opens for only a few of those a second. So a wrong result
 * that may be a familiar fault goes without. So does a hang, which its reduction reruns. */
static bool is_unexpected(void *user, size_t request, qc_status status) {
    const searcher *self = user;
    const fuzz_search *search = self->search;
    qc_spec spec;
    qc_error ignored;
    if (status != QC_STATUS_FAIL) {
        return status != QC_STATUS_TIMEOUT;
    }
    return !qc_spec_parse(search->session->catalogue, self->round.requests[request].name, &spec,
                          &ignored) ||
           qc_fault_table_suspect(&search->findings->table, 0, &spec, status) == QC_NO_FAULT;
}

static bool may_draw(const fuzz_search *self) {
    return !self->exhausted && qc_now() < self->deadline;
}

/* Gives its estimated cost. */
static double draw_one(searcher *self) {
    fuzz_search *search = self->search;
    const qc_fault_table *table = &search->findings->table;
    const size_t before = self->round.count;
    for (size_t tries = 0; self->round.count == before; tries++) {
        qc_spec spec;
        char name[QC_NAME_CAPACITY];
        if (tries == MAX_REPEATED_DRAWS ||
            !qc_draws_next(search->draws, table->signatures, table->signature_count, &spec)) {
            search->exhausted = true;
            return 0;
        }
        qc_spec_print(&spec, name);
        if (!qc_dictionary_find(&search->findings->recorded, name) &&
            !qc_dictionary_find(&search->taken, name)) {
            qc_dictionary_add(&search->taken, name);
            qc_selection_add(&self->round, &spec);
        }
    }
    const qc_request *request = &self->round.requests[before];
    const bool compiles = before == 0 || request[-1].pipeline != request->pipeline;
    return request->seconds + (compiles ? request->pipeline_seconds : 0);
}

static void run_batch(searcher *self, const qc_batch *batch) {
    const qc_ending ending = qc_runner_run(self->pool, batch, &self->why);
    self->ending = self->ending == QC_ENDING_COMPLETE ? ending : self->ending;
}

static void run_round(searcher *self) {
    qc_batch batch = qc_session_batch(self->search->session, QC_ACTION_RUN);
    batch.requests = self->round.requests;
    batch.count = self->round.count;
    batch.user = self;
    batch.starting = starting;
    batch.finished = finished;
    batch.is_unexpected = is_unexpected;
    run_batch(self, &batch);
    qc_selection_free(&self->round);
}

static void search_for_a_while(searcher *self) {
    const double start = qc_now();
    const double share = fmin(1, (self->search->deadline - start) / ROUND_SECONDS);
    double cost = 0;
    while (!self->search->exhausted && (!self->round.count || cost < share * self->round_cost)) {
        cost += draw_one(self);
    }
    run_round(self);
    self->round_cost = cost * fmin(2, ROUND_SECONDS / (qc_now() - start));
}

/* ---- Reducing ---- */

static bool is_stall(const fuzz_search *search, const qc_record *record) {
    const char *type = search->findings->device->target->identity.type;
    return (record->status == QC_STATUS_CRASH || record->status == QC_STATUS_TIMEOUT) &&
           record->seconds > STALL_SECONDS && type && strcmp(type, "cpu") != 0;
}

static void let_the_others_draw(searcher *self) {
    const fuzz_search *search = self->search;
    while (search->workers > search->reducing && may_draw(search) && going(self) &&
           !qc_interruption() &&
           search->stalled_seconds > STALLS_SHARE * (qc_now() - search->started)) {
        qc_pool_wait(self->pool);
    }
}

/* Unlike qc_session_try, it does not take a device that no longer opens for a candidate's result.
 */
static bool try_candidate(void *user, const qc_batch *batch, const qc_request *request,
                          qc_record *record, qc_error *error) {
    searcher *self = user;
    const qc_batch one = qc_batch_of_one(*batch, request, record);
    run_batch(self, &one);
    show_progress(self->search);
    if (!going(self)) {
        *error = self->why;
        return false;
    }
    qc_session_complete(self->search->session, request, record);
    if (is_stall(self->search, record)) {
        self->search->stalled_seconds += record->seconds;
        let_the_others_draw(self);
    }
    return true;
}

/* A hang is never taken on trust, since the candidates had a short timeout. */
static bool is_familiar(void *user, const qc_request *reduced, qc_status status) {
    const fuzz_search *search = ((const searcher *)user)->search;
    qc_fault_signature signature;
    qc_error ignored;
    return status != QC_STATUS_TIMEOUT &&
           qc_request_signature(reduced, search->session->catalogue, &signature, &ignored) &&
           qc_fault_table_cover(&search->findings->table, &signature, status) != QC_NO_FAULT;
}

/* First those that can be no fault that is known. QC_NO_REQUEST where none is due. */
static size_t next_to_reduce(fuzz_search *self) {
    const double workers = (double)self->workers, now = qc_now();
    if (now >= self->deadline + GRACE_SECONDS ||
        (may_draw(self) && self->waiting_count < MAX_WAITING &&
         (double)self->reducing + 1 > fmax(1, REDUCERS_SHARE * workers))) {
        return QC_NO_REQUEST;
    }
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
    const bool affordable =
        (double)self->reducing_suspects < SUSPECTS_SHARE * workers &&
        self->suspects_seconds <= SUSPECTS_SHARE * workers * (now - self->started);
    return self->waiting_count && (affordable || self->exhausted) ? 0 : QC_NO_REQUEST;
}

static bool add_reduced(searcher *self, const qc_request *request, qc_record *failure,
                        qc_shrinking *reduced) {
    fuzz_search *search = self->search;
    qc_findings *findings = search->findings;
    const size_t faults = findings->table.count;
    if (!qc_status_failed(reduced->record.status)) {
        /* A hang has had no other rerun. */
        if (failure->status == QC_STATUS_TIMEOUT && reduced->record.status == QC_STATUS_PASS) {
            qc_record_make_flake(failure);
        }
        /* It does not fail alone, so its folder has the case as it was drawn. */
        qc_shrinking_keep_failure(reduced, failure);
        qc_session_complete(search->session, &reduced->request, &reduced->record);
    }
    const bool added = qc_findings_add_reduced(findings, request, failure, reduced, &self->why);
    if (!added) {
        self->ending = qc_interruption() ? QC_ENDING_INTERRUPTED : QC_ENDING_REFUSED;
    }
    if (findings->table.count > faults) {
        const qc_found_fault *fault = &findings->table.faults[faults];
        qc_progress_clear(&search->progress);
        qc_note("%s: fault %s, after %.0f s: %s", search->progress.label, fault->label,
                qc_now() - search->started, fault->title);
    }
    return added;
}

static void reduce(searcher *self, size_t index) {
    fuzz_search *search = self->search;
    const double start = qc_now();
    waiting_failure failure = search->waiting[index];
    search->waiting[index] = search->waiting[--search->waiting_count];
    search->reducing++;
    search->reducing_suspects += failure.suspect;

    qc_selection one = {0};
    qc_selection_add(&one, &failure.spec);
    const qc_shrink_settings settings = {.pool = self->pool,
                                         .deadline = search->deadline + GRACE_SECONDS,
                                         .user = self,
                                         .try_case = try_candidate,
                                         .is_familiar = is_familiar};
    qc_shrinking reduced;
    qc_error error;
    const bool ran = qc_shrink(search->session, &settings, one.requests, &reduced, &error);
    if (!ran && going(self)) {
        self->why = error;
        self->ending = QC_ENDING_REFUSED;
    }
    if (ran && !reduced.cut_short && add_reduced(self, one.requests, &failure.record, &reduced)) {
        qc_record_free(&failure.record);
    } else {
        add_waiting(search, &failure);
    }
    qc_shrinking_free(&reduced);
    qc_selection_free(&one);

    search->reducing--;
    search->reducing_suspects -= failure.suspect;
    search->suspects_seconds += failure.suspect ? qc_now() - start : 0;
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

/* ---- The whole ---- */

static void take_up_unfinished(fuzz_search *search) {
    const qc_findings *findings = search->findings;
    searcher all = {.search = search, .pool = findings->device->pool};
    for (uint32_t i = 0; i < findings->journalled.count; i++) {
        qc_spec spec;
        qc_error ignored;
        if (findings->unfinished[i] &&
            qc_spec_parse(search->session->catalogue, findings->journalled.texts[i], &spec,
                          &ignored)) {
            qc_dictionary_add(&search->taken, findings->journalled.texts[i]);
            qc_selection_add(&all.round, &spec);
        }
    }
    run_round(&all);
    search->ending = all.ending;
    *search->why = all.why;
}

static void work(qc_pool *part, void *user) {
    fuzz_search *search = user;
    searcher self = {.search = search, .pool = part};
    search->workers++;
    /* Each worker runs at least one round, however short the time. */
    for (bool first = true; going(&self); first = false) {
        const size_t due = next_to_reduce(search);
        if (due != QC_NO_REQUEST) {
            reduce(&self, due);
        } else if (first || may_draw(search)) {
            give_up_on_waiting(search, false);
            search_for_a_while(&self);
        } else {
            break;
        }
    }
    search->workers--;
    /* The device may have room for fewer workers than were asked for. */
    const bool others_go_on = self.ending == QC_ENDING_GAVE_UP && search->workers > 0;
    if (search->ending == QC_ENDING_COMPLETE && !others_go_on) {
        search->ending = self.ending;
        *search->why = self.why;
    }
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
    qc_pool_divide(device->pool, work, &self);
    give_up_on_waiting(&self, true);
    qc_progress_end(&self.progress);
    if (self.exhausted) {
        qc_note("%s: the globs leave no further case to draw", self.progress.label);
    }
    qc_draws_free(self.draws);
    qc_dictionary_free(&self.taken);
    free(self.waiting);
    return self.ending;
}
