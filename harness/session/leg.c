#include "harness/session/leg.h"
#include "reports/results/record_json.h"

#include "harness/runner/interrupt.h"
#include "harness/session/progress.h"

#include <stdlib.h>

enum { WAITING, STARTED_EARLIER, RECORDED };

/* The cases that are left, on their way through the runner. */
typedef struct stretch {
    qc_leg *leg;
    size_t number; /* the device's, in the journal */
    qc_request *requests;
    size_t *cases; /* each request's index in the selection */
    size_t count;
    qc_progress progress;
    bool broken; /* the journal or the results could not be written */
    qc_error *error;
} stretch;

static qc_status judged(const qc_leg *leg, size_t index, qc_status raw) {
    return qc_lists_status(leg->lists, leg->campaign->selection.requests[index].name, raw);
}

static bool record_case(qc_leg *leg, size_t index, json_t *record, qc_error *error) {
    const qc_campaign *campaign = leg->campaign;
    leg->states[index] = RECORDED;
    leg->unexpected += !qc_status_expected(judged(leg, index, qc_record_status(record)));
    qc_session_complete(&campaign->session, campaign->selection.requests[index].name, record);
    qc_record typed = qc_record_from_json(record);
    bool added = qc_results_add(leg->results, &typed, campaign->must_pass[index], error);
    qc_record_free(&typed);
    return added;
}

bool qc_leg_replay(qc_leg *leg, const char *name, json_t *record, qc_error *error) {
    size_t index = qc_selection_find(&leg->campaign->selection, name);
    if (index == QC_NO_REQUEST || leg->states[index] == RECORDED || leg->skips[index]) {
        return true;
    }
    qc_status status = qc_record_status(record);
    if (status != QC_STATUS_SKIP && !qc_status_ran(status)) {
        leg->states[index] = STARTED_EARLIER;
        return true;
    }
    leg->earlier_seconds += json_number_value(json_object_get(record, "seconds"));
    return record_case(leg, index, record, error);
}

static bool within_max_fails(const qc_leg *leg) {
    uint64_t most = leg->campaign->session.options->max_fails;
    return most == 0 || leg->unexpected < most;
}

static bool starting(void *user, size_t request) {
    stretch *self = user;
    self->broken = !qc_journal_start(self->leg->campaign->journal, self->number,
                                     self->requests[request].name, self->error);
    return !self->broken;
}

static bool finished(void *user, size_t request, json_t *record) {
    stretch *self = user;
    qc_leg *leg = self->leg;
    size_t index = self->cases[request];
    qc_session_own_up(record);
    self->broken = !qc_journal_finish(leg->campaign->journal, self->number,
                                      self->requests[request].name, record, self->error) ||
                   !record_case(leg, index, record, self->error);
    if (self->broken) {
        return false;
    }
    if (leg->campaign->kind->print) {
        qc_progress_clear(&self->progress);
        leg->campaign->kind->print(leg->target->identity, record, self->progress.done == 0);
    }
    qc_progress_step(&self->progress, request, record,
                     judged(leg, index, qc_record_status(record)));
    return within_max_fails(leg);
}

static bool surprises(void *user, size_t request, qc_status status) {
    const stretch *self = user;
    return judged(self->leg, self->cases[request], status) != QC_STATUS_EXPECTED_FAIL;
}

static qc_ending run_stretch(stretch *self, qc_error *why) {
    const qc_campaign *campaign = self->leg->campaign;
    const qc_options *options = campaign->session.options;
    qc_batch batch = qc_session_batch(&campaign->session, campaign->kind->task);
    json_object_set_new(batch.task, "samples", json_integer((json_int_t)options->samples));
    batch.timeout_factor *= 1 + campaign->kind->extra_runs;
    batch.requests = self->requests;
    batch.count = self->count;
    batch.in_order = batch.in_order || campaign->kind->print;
    batch.user = self;
    batch.starting = starting;
    batch.finished = finished;
    batch.surprises = surprises;
    qc_progress_begin(&self->progress, self->leg->target->slug.text, self->requests, self->count,
                      options->repeat ? (double)options->repeat : 1);
    qc_ending ending = qc_runner_run(self->leg->runner, &batch, why);
    qc_progress_end(&self->progress);
    json_decref(batch.task);
    return ending;
}

/* Where cases are left over, `why` says what became of them. */
static bool run_rest(qc_leg *leg, size_t number, qc_error *why, qc_error *error) {
    const qc_selection *selection = &leg->campaign->selection;
    stretch self = {.leg = leg,
                    .number = number,
                    .requests = qc_allocate(selection->count, sizeof(qc_request)),
                    .cases = qc_allocate(selection->count, sizeof(size_t)),
                    .error = error};
    for (size_t i = 0; i < selection->count; i++) {
        if (leg->states[i] == STARTED_EARLIER) {
            qc_note("%s was under way when the earlier run stopped; it runs again",
                    selection->requests[i].name);
        }
        if (leg->states[i] != RECORDED && !leg->skips[i]) {
            self.requests[self.count] = selection->requests[i];
            self.cases[self.count++] = i;
        }
    }
    qc_ending ending = qc_interrupted()        ? QC_ENDING_INTERRUPTED
                       : within_max_fails(leg) ? run_stretch(&self, why)
                                               : QC_ENDING_STOPPED;
    free(self.requests);
    free(self.cases);
    if (ending == QC_ENDING_INTERRUPTED) {
        qc_error_set(why, "the run was interrupted%s",
                     leg->campaign->kind->print ? "" : "; --resume finishes it");
    } else if (ending == QC_ENDING_STOPPED) {
        qc_error_set(why, "--max-fails was reached");
    } else if (ending == QC_ENDING_REFUSED) {
        *error = *why;
    }
    return !self.broken && ending != QC_ENDING_REFUSED;
}

static bool record_leftovers(qc_leg *leg, const char *why, qc_error *error) {
    bool good = true;
    bool missing = leg->target->death != NULL;
    for (size_t i = 0; good && i < leg->campaign->selection.count; i++) {
        if (leg->states[i] == RECORDED) {
            continue;
        }
        const char *skip = leg->skips[i];
        json_t *record =
            qc_record_new(skip ? QC_STATUS_SKIP : QC_STATUS_MISSING, skip ? skip : why);
        json_object_set_new(record, "skip_kind", skip ? json_string("listed") : NULL);
        good = record_case(leg, i, record, error);
        missing = missing || !skip;
        json_decref(record);
    }
    if (missing) {
        char *problem = qc_format("The run ended early: %s.", why);
        qc_results_add_problem(leg->results, problem);
        free(problem);
    }
    return good;
}

bool qc_leg_run(qc_leg *leg, size_t number, qc_error *error) {
    const qc_session *session = &leg->campaign->session;
    double start = qc_now();
    qc_error why = {""};
    if (leg->target->death) {
        qc_record_explain(leg->target->death, "the driver died on loading: ", &why);
    } else if (!run_rest(leg, number, &why, error)) {
        return false;
    }
    qc_runner_free(leg->runner);
    leg->runner = NULL;
    double seconds = qc_now() - start + leg->earlier_seconds / qc_session_jobs(session);
    if (!record_leftovers(leg, why.text, error)) {
        return false;
    }
    qc_lists_apply(leg->lists, leg->results);
    return qc_results_finish(leg->results, seconds, error);
}
