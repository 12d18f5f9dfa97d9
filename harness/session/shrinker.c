#include "harness/session/shrinker.h"

#include "harness/selection/selection.h"

#include <string.h>

#define STEADINESS_RUNS 4
/* An unsteady case gets this many runs of this many executions to show its fault. */
#define UNSTEADY_RUNS 8
#define UNSTEADY_REPEATS 8
/* Each step of a hang costs a whole timeout, so candidates get a short one. */
#define HANG_SECONDS 3.0
#define HANG_FACTOR 10.0

typedef struct search {
    const qc_session *session;
    qc_runner *runner;
    qc_batch batch;
    size_t runs_each;
    qc_shrinking *shrinking;
    const json_t *wanted; /* a failure to match, or NULL for any */
    json_t *latest;       /* the record of the last run */
    qc_dictionary seen;   /* every candidate so far: none is tried twice */
    json_t *trail;        /* the records of the cases that failed, ever smaller */
} search;

/* Wrong values, or else the damage that was found. */
static const char *sort_of_mismatch(const json_t *record) {
    static const char *const damage[] = {"out-of-bounds", "input-changed", "padding"};
    const json_t *mismatch = json_object_get(record, "mismatch");
    const char *id = qc_member(json_array_get(json_object_get(mismatch, "patterns"), 0), "id");
    for (size_t i = 0; id && i < QC_COUNT(damage); i++) {
        if (strcmp(id, damage[i]) == 0) {
            return damage[i];
        }
    }
    return mismatch ? "values" : "";
}

static bool fails_alike(const json_t *wanted, const json_t *record) {
    qc_status status = qc_record_status(record);
    if (!wanted) {
        return qc_status_failed(status);
    }
    if (status != qc_record_status(wanted)) {
        return false;
    }
    const json_t *phase = json_object_get(wanted, "phase");
    return status == QC_STATUS_FAIL ? !strcmp(sort_of_mismatch(wanted), sort_of_mismatch(record))
                                    : !phase || json_equal(phase, json_object_get(record, "phase"));
}

/* Runs a case until it fails as wanted, `runs` times at most. False where it could not run. */
static bool attempt(search *self, const qc_request *request, size_t runs, bool *failed,
                    qc_error *error) {
    *failed = false;
    for (size_t i = 0; i < runs && !*failed; i++) {
        json_t *record = qc_session_try(self->session, self->runner, self->batch, request, error);
        if (!record) {
            return false;
        }
        json_decref(self->latest);
        self->latest = record;
        self->shrinking->runs++;
        *failed = fails_alike(self->wanted, record);
        if (!qc_status_ran(qc_record_status(record))) {
            break;
        }
    }
    return true;
}

static void treat_as_unsteady(search *self) {
    uint64_t asked = self->session->options->repeat;
    self->shrinking->unsteady = true;
    self->runs_each = UNSTEADY_RUNS;
    json_object_set_new(
        self->batch.task, "repeat",
        json_integer(asked > UNSTEADY_REPEATS ? (json_int_t)asked : UNSTEADY_REPEATS));
}

/* Finds out whether the case fails, and how steadily. If it does, it starts the trail. */
static bool examine(search *self, const qc_request *request, qc_error *error) {
    bool failed = false;
    bool good = attempt(self, request, 1, &failed, error);
    if (good && qc_record_status(self->latest) == QC_STATUS_PASS) {
        treat_as_unsteady(self);
        good = attempt(self, request, self->runs_each, &failed, error);
    }
    if (!good || !failed) {
        return good;
    }
    json_array_append(self->trail, self->latest);
    self->wanted = self->latest;
    bool hangs = qc_record_status(self->wanted) == QC_STATUS_TIMEOUT;
    for (size_t i = 1; good && !hangs && !self->shrinking->unsteady && i < STEADINESS_RUNS; i++) {
        good = attempt(self, request, 1, &failed, error);
        if (good && !failed) {
            treat_as_unsteady(self);
        }
    }
    return good;
}

/* Moves on to the first new candidate that fails alike, if there is one. */
static bool step(search *self, bool *moved, qc_error *error) {
    qc_spec spec;
    qc_error ignored;
    const json_t *smallest = json_array_get(self->trail, json_array_size(self->trail) - 1);
    qc_selection candidates = {0};
    if (qc_spec_parse(self->session->catalogue, qc_member(smallest, "name"), &spec, &ignored)) {
        qc_spec_shrink(&spec, qc_selection_add, &candidates);
    }
    bool good = true;
    *moved = false;
    for (size_t i = 0; good && !*moved && i < candidates.count; i++) {
        const qc_request *request = &candidates.requests[i];
        uint32_t known = self->seen.count;
        if (qc_dictionary_add(&self->seen, request->name) > known) {
            good = attempt(self, request, self->runs_each, moved, error);
        }
    }
    if (*moved) {
        json_array_append(self->trail, self->latest);
        (void)fprintf(stderr, "still fails: %s\n", qc_member(self->latest, "name"));
    }
    qc_selection_free(&candidates);
    return good;
}

/* A worker that is kept may fail for what earlier cases left in it, and a short timeout may take a
 * slow case for a hang. So this goes back along the trail to a case that fails on its own. */
static bool confirm(search *self, qc_error *error) {
    bool failed = false;
    bool good = true;
    for (size_t last = json_array_size(self->trail) - 1; good && !failed && last > 0; last--) {
        const qc_request request = {.name = qc_member(json_array_get(self->trail, last), "name")};
        qc_runner_reset(self->runner);
        good = attempt(self, &request, self->runs_each, &failed, error);
        if (good && !failed) {
            json_array_remove(self->trail, last);
        }
    }
    return good;
}

static bool descend(search *self, qc_error *error) {
    const qc_batch patient = self->batch;
    if (qc_record_status(self->wanted) == QC_STATUS_TIMEOUT && self->batch.timeout_factor > 0) {
        self->batch.timeout = HANG_SECONDS;
        self->batch.timeout_factor = HANG_FACTOR;
    }
    bool good = true;
    for (bool moved = true; good && moved;) {
        good = step(self, &moved, error);
    }
    self->batch = patient;
    return good && confirm(self, error);
}

bool qc_shrink(const qc_session *session, const qc_target *target, const qc_request *request,
               qc_shrinking *shrinking, qc_error *error) {
    *shrinking = (qc_shrinking){0};
    search self = {.session = session,
                   .runner = qc_session_runner(session, target, 1, NULL),
                   .batch = qc_session_batch(session, "run"),
                   .runs_each = 1,
                   .shrinking = shrinking,
                   .trail = json_array()};
    bool good = examine(&self, request, error) && (!self.wanted || descend(&self, error));
    if (good) {
        shrinking->steps = self.wanted ? json_array_size(self.trail) - 1 : 0;
        shrinking->record =
            json_incref(self.wanted ? json_array_get(self.trail, shrinking->steps) : self.latest);
    }
    qc_runner_free(self.runner);
    json_decref(self.batch.task);
    json_decref(self.latest);
    json_decref(self.trail);
    qc_dictionary_free(&self.seen);
    return shrinking->record != NULL;
}
