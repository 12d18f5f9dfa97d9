#include "harness/session/shrinker.h"

#include "cases/text_case.h"
#include "harness/selection/selection.h"
#include "harness/session/needs.h"
#include "reports/triage/symptom.h"
#include "util/clock.h"
#include "util/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define STEADINESS_RUNS 4
/* A small case can hide a fault by chance, so it must pass with this many seeds. */
#define PASSING_SEEDS 3
/* An unsteady case gets this many runs of this many executions to show its fault. */
#define UNSTEADY_RUNS 8
#define UNSTEADY_REPEATS 8
/* Each step of a hang costs a whole timeout, so candidates get a short one. Once some have ended,
 * it is a multiple of the longest that they took. */
#define HANG_SECONDS 3.0
#define LEAST_HANG_SECONDS 0.3
#define HANG_FACTOR 10.0

typedef struct failing_case {
    qc_request request;
    qc_record record;
} failing_case;

typedef struct shrink_search {
    const qc_session *session;
    const qc_shrink_settings *settings;
    qc_batch batch;
    size_t runs_each;
    qc_shrinking *shrinking;
    qc_record latest;    /* of the last run */
    qc_dictionary seen;  /* every candidate so far: none is tried twice */
    failing_case *steps; /* ever smaller; the first is the failure to match */
    size_t step_count;
    qc_needs *needs;       /* of the first step; NULL where they are not kept to */
    double hang_seconds;   /* the most of the candidates' short timeout; 0 where they have none */
    double longest_passed; /* in seconds */
} shrink_search;

/* The damage that was found, or else QC_PATTERN_EVERYWHERE for any wrong values. */
static qc_pattern_id sort_of_mismatch(const qc_mismatch *mismatch) {
    if (!mismatch) {
        return QC_PATTERN_NONE;
    }
    const qc_pattern_id id = mismatch->patterns[0].id;
    const bool damage = id == QC_PATTERN_OUT_OF_BOUNDS || id == QC_PATTERN_INPUT_CHANGED ||
                        id == QC_PATTERN_PADDING;
    return damage ? id : QC_PATTERN_EVERYWHERE;
}

static bool fails_alike(const shrink_search *self, const qc_record *record) {
    if (self->step_count == 0) {
        return qc_status_failed(record->status);
    }
    const qc_record *wanted = &self->steps[0].record;
    if (record->status != wanted->status) {
        return false;
    }
    if (wanted->mismatch || record->mismatch) {
        return sort_of_mismatch(wanted->mismatch) == sort_of_mismatch(record->mismatch);
    }
    return strcmp(qc_record_symptom(wanted).key, qc_record_symptom(record).key) == 0;
}

/* The latest run becomes the smallest failure so far. */
static void add_step(shrink_search *self, const qc_request *request) {
    self->steps = qc_grow(self->steps, self->step_count, sizeof *self->steps);
    failing_case *step = &self->steps[self->step_count++];
    *step = (failing_case){*request, qc_record_copy(&self->latest)};
    step->request.name = step->record.name;
    step->request.program = qc_duplicate(request->program);
}

static void drop_step(shrink_search *self) {
    failing_case *last = &self->steps[--self->step_count];
    free((char *)last->request.program);
    qc_record_free(&last->record);
}

static bool out_of_time(shrink_search *self) {
    self->shrinking->cut_short =
        self->settings->deadline > 0 && qc_now() > self->settings->deadline;
    return self->shrinking->cut_short;
}

static bool try_once(shrink_search *self, const qc_request *request, qc_error *error) {
    const qc_shrink_settings *settings = self->settings;
    qc_record_free(&self->latest);
    return settings->try_case
               ? settings->try_case(settings->user, &self->batch, request, &self->latest, error)
               : qc_session_try(self->session, settings->pool, self->batch, request, &self->latest,
                                error);
}

/* Runs a case until it fails as wanted, `runs` times at most. False where it could not run. */
static bool attempt(shrink_search *self, const qc_request *request, size_t runs, bool *failed,
                    qc_error *error) {
    *failed = false;
    for (size_t i = 0; i < runs && !*failed; i++) {
        if (!try_once(self, request, error)) {
            return false;
        }
        self->shrinking->runs++;
        if (self->hang_seconds > 0 && self->latest.status == QC_STATUS_PASS) {
            self->longest_passed = fmax(self->longest_passed, self->latest.seconds);
            self->batch.timeout = fmin(
                self->hang_seconds, fmax(LEAST_HANG_SECONDS, HANG_FACTOR * self->longest_passed));
        }
        *failed = fails_alike(self, &self->latest);
        if (!qc_status_ran(self->latest.status)) {
            break;
        }
    }
    return true;
}

static void treat_as_unsteady(shrink_search *self) {
    self->shrinking->unsteady = true;
    self->runs_each = UNSTEADY_RUNS;
    if (self->batch.task.repeat < UNSTEADY_REPEATS) {
        self->batch.task.repeat = UNSTEADY_REPEATS;
    }
}

/* Finds out whether the case fails, and how steadily. If it does, it is the first step. */
static bool examine(shrink_search *self, const qc_request *request, qc_error *error) {
    bool failed = false;
    bool good = attempt(self, request, 1, &failed, error);
    if (good && self->latest.status == QC_STATUS_PASS) {
        treat_as_unsteady(self);
        good = attempt(self, request, self->runs_each, &failed, error);
    }
    if (!good || !failed) {
        return good;
    }
    add_step(self, request);
    bool hangs = self->latest.status == QC_STATUS_TIMEOUT;
    for (size_t i = 1; good && !hangs && !self->shrinking->unsteady && i < STEADINESS_RUNS; i++) {
        good = attempt(self, request, 1, &failed, error);
        if (good && !failed) {
            treat_as_unsteady(self);
        }
    }
    return good;
}

/* It leaves the latest record as it is. Whatever keeps it from running stops the next step too. */
static bool passes(void *user, const qc_spec *spec) {
    shrink_search aside = *(shrink_search *)user;
    aside.latest = (qc_record){0};
    qc_selection one = {0};
    qc_selection_add(&one, spec);
    qc_error ignored;
    bool passed = true;
    for (int i = 0; i < PASSING_SEEDS && passed; i++, aside.batch.task.seed++) {
        passed = try_once(&aside, one.requests, &ignored) && aside.latest.status == QC_STATUS_PASS;
        aside.shrinking->runs++;
    }
    qc_record_free(&aside.latest);
    qc_selection_free(&one);
    return passed;
}

static bool keeps_fault(const shrink_search *self, const char *name) {
    qc_spec spec;
    qc_error ignored;
    return !self->needs || !qc_spec_parse(self->session->catalogue, name, &spec, &ignored) ||
           qc_needs_are_met(self->needs, &spec);
}

/* Moves on to the first new candidate that fails alike, if there is one. */
static bool step(shrink_search *self, bool *moved, qc_error *error) {
    qc_spec spec;
    qc_error ignored;
    const char *smallest = self->steps[self->step_count - 1].request.name;
    qc_selection candidates = {0};
    if (qc_spec_parse(self->session->catalogue, smallest, &spec, &ignored)) {
        qc_spec_shrink(&spec, qc_selection_add, &candidates);
    }
    bool good = true;
    *moved = false;
    for (size_t i = 0; good && !*moved && i < candidates.count && !out_of_time(self); i++) {
        /* Parts of given values come from the first case's folder. */
        qc_request candidate = candidates.requests[i];
        candidate.data = self->steps[0].request.data;
        const qc_request *request = &candidate;
        uint32_t known = self->seen.count;
        if (qc_dictionary_add(&self->seen, request->name) > known) {
            good = attempt(self, request, self->runs_each, moved, error);
            *moved = *moved && keeps_fault(self, request->name);
        }
        if (*moved) {
            add_step(self, request);
        }
        if (*moved && self->settings->tells_steps) {
            (void)fprintf(stderr, "still fails: %s\n", request->name);
        }
    }
    qc_selection_free(&candidates);
    return good;
}

typedef struct program_reduction {
    shrink_search *search;
    bool good;
    qc_error *error;
    uint32_t told_size;
} program_reduction;

/* A program's output is one row of words. */
static uint32_t wrong_word_of(const qc_record *record) {
    const qc_mismatch *mismatch = record->mismatch;
    return mismatch && mismatch->values.first_count ? mismatch->values.first[0].at[3] : QC_NO_VALUE;
}

static qc_reduction_answer try_program(void *user, const qc_program *candidate,
                                       uint32_t *wrong_word) {
    program_reduction *reduction = user;
    shrink_search *self = reduction->search;
    if (out_of_time(self)) {
        return QC_REDUCTION_STOPS;
    }
    qc_selection one = {0};
    qc_error ignored;
    bool failed = false;
    if (qc_selection_add_program(&one, self->session->catalogue, candidate, &ignored)) {
        reduction->good = attempt(self, one.requests, self->runs_each, &failed, reduction->error);
    }
    if (reduction->good && failed) {
        add_step(self, one.requests);
        *wrong_word = wrong_word_of(&self->latest);
        if (self->settings->tells_steps && candidate->count < reduction->told_size) {
            (void)fprintf(stderr, "still fails with %u instructions\n", candidate->count);
            reduction->told_size = candidate->count;
        }
    }
    qc_selection_free(&one);
    if (!reduction->good) {
        return QC_REDUCTION_STOPS;
    }
    return failed ? QC_CANDIDATE_FAILS : QC_CANDIDATE_PASSES;
}

static bool reduce_program(shrink_search *self, const qc_spec *spec, qc_error *error) {
    qc_program program = qc_spec_program(spec);
    program_reduction reduction = {self, true, error, program.count};
    qc_program reduced =
        qc_program_reduce(&program, wrong_word_of(&self->steps[0].record), try_program, &reduction);
    qc_program_free(&reduced);
    qc_program_free(&program);
    return reduction.good;
}

/* A worker that is kept may fail for what earlier cases left in it, and a short timeout may take a
 * slow case for a hang. So this goes back through the steps to a case that fails on its own. */
static bool confirm(shrink_search *self, qc_error *error) {
    bool failed = false;
    bool good = true;
    while (good && !failed && self->step_count > 1 && !self->shrinking->cut_short) {
        failing_case *last = &self->steps[self->step_count - 1];
        qc_pool_reset(self->settings->pool);
        good = attempt(self, &last->request, self->runs_each, &failed, error);
        if (good && !failed) {
            drop_step(self);
        } else if (good && last->record.status == QC_STATUS_TIMEOUT) {
            /* Its own reason quotes the short timeout. */
            qc_replace(&last->record.reason, "%s", self->latest.reason);
        }
    }
    return good;
}

/* A timeout that the user gave is cut only under a deadline, and a long one only to a tenth, since
 * it tells of a slow device. */
static void shorten_timeout(shrink_search *self) {
    qc_batch *batch = &self->batch;
    if (batch->timeout_factor > 0) {
        batch->timeout = self->hang_seconds = HANG_SECONDS;
        batch->timeout_factor = HANG_FACTOR;
    } else if (self->settings->deadline > 0) {
        batch->timeout = self->hang_seconds =
            fmin(batch->timeout, fmax(HANG_SECONDS, batch->timeout / HANG_FACTOR));
    }
}

static bool descend(shrink_search *self, qc_error *error) {
    const qc_batch patient = self->batch;
    if (self->steps[0].record.status == QC_STATUS_TIMEOUT) {
        shorten_timeout(self);
    }
    qc_text_case first;
    const qc_request *request = &self->steps[0].request;
    if (!qc_text_case_read(&first, self->session->catalogue, request->name, request->program,
                           error)) {
        return false;
    }
    const bool is_program = qc_spec_is_program(&first.spec);
    bool good = !is_program || reduce_program(self, &first.spec, error);
    /* A pass says little of an unsteady fault, and each try at a hang costs a timeout. */
    if (!self->shrinking->unsteady && self->steps[0].record.status != QC_STATUS_TIMEOUT) {
        self->needs = qc_needs_new(&first.spec, passes, self);
    }
    qc_text_case_free(&first);
    for (bool moved = !is_program; good && moved;) {
        good = step(self, &moved, error);
    }
    self->batch = patient;
    self->hang_seconds = 0;
    const qc_shrink_settings *settings = self->settings;
    const failing_case *last = &self->steps[self->step_count - 1];
    const bool familiar =
        good && settings->is_familiar &&
        settings->is_familiar(settings->user, &last->request, last->record.status);
    return good && (familiar || confirm(self, error));
}

bool qc_shrink(const qc_session *session, const qc_shrink_settings *settings,
               const qc_request *request, qc_shrinking *shrinking, qc_error *error) {
    *shrinking = (qc_shrinking){0};
    shrink_search self = {.session = session,
                          .settings = settings,
                          .batch = qc_session_batch(session, QC_ACTION_RUN),
                          .runs_each = 1,
                          .shrinking = shrinking};
    bool good = examine(&self, request, error) && (self.step_count == 0 || descend(&self, error));
    if (good) {
        if (self.step_count == 0) {
            add_step(&self, request);
        }
        shrinking->steps = --self.step_count;
        shrinking->request = self.steps[self.step_count].request;
        shrinking->record = self.steps[self.step_count].record;
    }
    while (self.step_count) {
        drop_step(&self);
    }
    free(self.steps);
    free(self.needs);
    qc_record_free(&self.latest);
    qc_dictionary_free(&self.seen);
    return good;
}

void qc_shrinking_keep_failure(qc_shrinking *shrinking, const qc_record *failure) {
    qc_record_free(&shrinking->record);
    shrinking->record = qc_record_copy(failure);
    shrinking->request.name = shrinking->record.name;
    shrinking->unsteady = true;
}

void qc_shrinking_free(qc_shrinking *shrinking) {
    free((char *)shrinking->request.program);
    qc_record_free(&shrinking->record);
    *shrinking = (qc_shrinking){0};
}
