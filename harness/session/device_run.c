#include "harness/session/device_run.h"

#include "cases/op.h"
#include "harness/os/signals.h"
#include "harness/session/libraries.h"
#include "harness/session/progress.h"
#include "harness/session/results_header.h"
#include "reports/results/wording.h"
#include "util/clock.h"
#include "util/memory.h"
#include "util/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A percentage. Plug-ins of interface 1 had gates before there was a least share. */
#define DEFAULT_MIN_RAN 10
#define MOST_NAMED_FOLDERS 12

enum { WAITING, STARTED_EARLIER, RECORDED };

__attribute__((format(printf, 2, 3))) static void add_problem(qc_device_run *run,
                                                              const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *problem = qc_format_list(format, arguments);
    va_end(arguments);
    qc_results_add_problem(run->results, problem);
    free(problem);
}

/* ---- Before any case runs ---- */

static bool is_expected_device(const qc_target *target, const char *text) {
    const qc_identity *device = &target->identity;
    const char *const names[] = {target->slug.text, device->name, device->driver_name,
                                 device->driver_version, device->driver_info};
    bool found = false;
    for (size_t i = 0; i < QC_COUNT(names); i++) {
        found = found || (names[i] && qc_text_contains(names[i], text));
    }
    return found;
}

static void take_opened_device(qc_device_run *run, const qc_reply *reply) {
    qc_identity *identity = &run->target->identity;
    if (reply->device_count) {
        qc_identity_free(identity);
        *identity = qc_identity_copy(reply->devices);
    }
    qc_strings_add_all(&run->libraries, reply->libraries.items);
    run->libraries_stamp = qc_libraries_stamp(&run->libraries);
    run->libraries_hash = qc_libraries_hash(&run->libraries);
    if (reply->drivers.count) {
        qc_replace(&identity->driver_hash, "%016" PRIx64, qc_libraries_hash(&reply->drivers));
    }
}

bool qc_device_run_open(qc_device_run *run, qc_error *error) {
    const qc_session *session = &run->plan->session;
    const char *expected = session->options->expected_device;
    if (run->target->death) {
        return true;
    }
    if (expected && !is_expected_device(run->target, expected)) {
        return qc_error_set(error, "--expect-device %s: the device is %s", expected,
                            run->target->identity.name);
    }
    const uint32_t jobs = run->plan->kind->jobs;
    run->pool = qc_session_pool(session, run->target, jobs ? jobs : qc_session_jobs(session));
    qc_reply reply = qc_pool_open(run->pool);
    bool good =
        reply.trouble != QC_TROUBLE_REFUSED || qc_error_set(error, "%s", reply.record.reason);
    run->opened = reply.record.status == QC_STATUS_PASS;
    if (run->opened) {
        take_opened_device(run, &reply);
    }
    qc_reply_free(&reply);
    /* Its worker would hold memory while the devices before it run. And with --no-fork the next
     * device opens in this process, which holds one backend at a time. */
    if (run->number > 0 || (session->options->no_fork && session->target_count > 1)) {
        qc_pool_reset(run->pool);
    }
    return good;
}

static bool has_feature(const qc_identity *device, const char *name) {
    bool found = false;
    for (size_t i = 0; i < device->features.count; i++) {
        found = found || strcasecmp(device->features.items[i], name) == 0;
    }
    return found;
}

static double min_ran_of(const qc_run_plan *plan) {
    const qc_percentage asked = plan->session.options->min_ran;
    if (asked.given) {
        return asked.value;
    }
    return plan->session.description.interface_version >= 2 && !plan->kind->source ? DEFAULT_MIN_RAN
                                                                                   : 0;
}

static void check_expected_cases(qc_device_run *run) {
    const char *expected = run->plan->session.options->expected_cases;
    const qc_name_set *selected = &run->plan->selection.whole;
    if (expected && strtoull(expected, NULL, 16) != selected->hash) {
        add_problem(run,
                    "The list of cases has changed: its hash is %016" PRIx64
                    ", and --expect-cases gives %s.",
                    selected->hash, expected);
    }
}

/* A folder that no kernel takes has no case, so no count of cases shows that it did not run. */
static void check_folders(qc_device_run *run) {
    const qc_selection *selection = &run->plan->selection;
    const size_t all = selection->folder_count;
    const size_t untaken = selection->untaken_folders.count;
    if (all == 0 || untaken == 0) {
        return;
    }
    char *names = qc_join(&selection->untaken_folders, " and ", MOST_NAMED_FOLDERS);
    char *note = qc_format("No kernel takes %zu of the %s of --data: %s.", untaken,
                           qc_counted(all, "folder").text, names);
    qc_results_add_note(run->results, note);
    free(note);
    free(names);
    const double least = min_ran_of(run->plan);
    if (100 * (double)(all - untaken) < least * (double)all) {
        add_problem(run, "Only %zu of the %s of --data can run, and --min-ran asks for %g%%.",
                    all - untaken, qc_counted(all, "folder").text, least);
    }
}

bool qc_device_run_prepare(qc_device_run *run, qc_error *error) {
    const qc_run_plan *plan = run->plan;
    const qc_selection *selection = &plan->selection;
    run->skips = qc_allocate(selection->count, sizeof *run->skips);
    run->states = qc_allocate(selection->count, sizeof *run->states);
    for (size_t i = 0; i < selection->count; i++) {
        if (!qc_lists_select(run->lists, selection->requests[i].name, &run->skips[i], error)) {
            return false;
        }
    }
    char device_argument[16];
    qc_header header = qc_session_header(&plan->session, run->target, device_argument);
    header.suite = selection->suite;
    header.suite_version = selection->version;
    header.selection = selection->whole;
    header.must_pass = plan->must_pass_list;
    header.min_ran = min_ran_of(plan);
    header.started = plan->started;
    header.environment = plan->environment.items;
    if (plan->environment.count) {
        header.manifest = run->target->manifest;
    }
    qc_strings ops = qc_case_op_names(false);
    qc_strings compiler_ops = qc_case_op_names(true);
    header.ops = ops.items;
    header.compiler_ops = compiler_ops.items;
    run->results = qc_results_new(&header);
    qc_strings_free(&ops);
    qc_strings_free(&compiler_ops);
    run->results->limits = qc_backend_limits_copy(plan->limits);
    run->results->other_shards = header.shard_count > 1 ? &selection->other_shards : NULL;
    check_expected_cases(run);
    check_folders(run);

    const qc_strings *required = &plan->session.options->required_features;
    for (size_t i = 0; !run->target->death && i < required->count; i++) {
        if (!has_feature(&run->target->identity, required->items[i])) {
            add_problem(run, "The device lacks the required feature %s.", required->items[i]);
        }
    }
    return true;
}

/* ---- Recording ---- */

static qc_status judged(const qc_device_run *run, size_t index, qc_status raw) {
    return qc_lists_status(run->lists, run->plan->selection.requests[index].name, raw);
}

static bool record_case(qc_device_run *run, size_t index, qc_record *record, qc_error *error) {
    const qc_run_plan *plan = run->plan;
    run->states[index] = RECORDED;
    run->unexpected += !qc_status_expected(judged(run, index, record->status));
    qc_session_complete(&plan->session, &plan->selection.requests[index], record);
    record->since = plan->selection.since[index];
    const char *origin = plan->selection.origins[index];
    if (origin && plan->selection.requests[index].program) {
        qc_record_add_facet(record, QC_FILE_FACET, origin);
    } else if (origin) {
        qc_replace(&record->layer, "%s", origin);
    }
    qc_pipeline_list_add_all(&run->results->pipelines, &record->pipelines, record->name);
    const bool executed = !plan->session.options->compile_only;
    return qc_results_add(run->results, record, executed && plan->must_pass[index], error);
}

bool qc_device_run_replay(qc_device_run *run, const char *name, qc_record *record,
                          qc_error *error) {
    size_t index = qc_selection_find(&run->plan->selection, name);
    if (index == QC_NO_REQUEST || run->states[index] == RECORDED || run->skips[index]) {
        return true;
    }
    if (!record) {
        run->states[index] = STARTED_EARLIER;
        return true;
    }
    if (record->status != QC_STATUS_SKIP && !qc_status_ran(record->status)) {
        run->states[index] = WAITING;
        return true;
    }
    run->replayed++;
    run->earlier_seconds += record->seconds;
    return record_case(run, index, record, error);
}

static bool record_leftovers(qc_device_run *run, const char *why, qc_error *error) {
    bool good = true;
    run->ended_early = run->ended_early || run->target->death;
    for (size_t i = 0; good && i < run->plan->selection.count; i++) {
        if (run->states[i] == RECORDED) {
            continue;
        }
        const char *skip = run->skips[i];
        qc_record record =
            qc_record_make(skip ? QC_STATUS_SKIP : QC_STATUS_MISSING, skip ? skip : why);
        record.skip_kind = skip ? QC_SKIP_KIND_LISTED : QC_SKIP_KIND_NONE;
        good = record_case(run, i, &record, error);
        run->ended_early = run->ended_early || !skip;
        qc_record_free(&record);
    }
    if (run->ended_early) {
        add_problem(run, "The run ended early: %s.", why);
    }
    return good;
}

/* ---- Running ---- */

/* The cases that are left, on their way through the runner. */
typedef struct pending_cases {
    qc_device_run *run;
    qc_request *requests;
    size_t *cases; /* each request's index in the selection */
    size_t count;
    qc_progress progress;
    bool broken; /* the journal or the results could not be written */
    qc_error *error;
} pending_cases;

static bool within_max_fails(const qc_device_run *run) {
    uint64_t most = run->plan->session.options->max_fails;
    return most == 0 || run->unexpected < most;
}

static bool starting(void *user, size_t request) {
    pending_cases *self = user;
    self->broken = !qc_journal_start(self->run->plan->journal, self->run->number,
                                     self->requests[request].name, self->error);
    return !self->broken;
}

static bool finished(void *user, size_t request, qc_record *record) {
    pending_cases *self = user;
    qc_device_run *run = self->run;
    size_t index = self->cases[request];
    self->broken = !qc_journal_finish(run->plan->journal, run->number, self->requests[request].name,
                                      record, self->error) ||
                   !record_case(run, index, record, self->error);
    if (self->broken) {
        return false;
    }
    if (run->plan->kind->print) {
        qc_progress_clear(&self->progress);
        run->plan->kind->print(&run->target->identity, record, self->progress.done == 0);
    }
    qc_progress_step(&self->progress, request, record, judged(run, index, record->status));
    return within_max_fails(run);
}

static bool is_unexpected(void *user, size_t request, qc_status status) {
    const pending_cases *self = user;
    return judged(self->run, self->cases[request], status) != QC_STATUS_EXPECTED_FAIL;
}

static qc_ending run_batch(pending_cases *self, qc_error *why) {
    const qc_run_plan *plan = self->run->plan;
    qc_batch batch = qc_session_batch(&plan->session, plan->kind->action);
    batch.timeout_factor *= 1 + plan->kind->extra_runs;
    const char *machine_code = plan->session.options->machine_code;
    char *folder =
        machine_code ? qc_format("%s/%s", machine_code, self->run->target->slug.text) : NULL;
    batch.task.folder = folder;
    batch.requests = self->requests;
    batch.count = self->count;
    batch.in_order = batch.in_order || plan->kind->print;
    batch.user = self;
    batch.starting = starting;
    batch.finished = finished;
    batch.is_unexpected = is_unexpected;
    qc_progress_begin(&self->progress, self->run->target->slug.text, self->requests, self->count,
                      batch.task.repeat);
    qc_ending ending = qc_runner_run(self->run->pool, &batch, why);
    qc_progress_end(&self->progress);
    free(folder);
    return ending;
}

/* Where cases are left over, `why` says what became of them. */
static bool run_pending(qc_device_run *run, qc_error *why, qc_error *error) {
    const qc_selection *selection = &run->plan->selection;
    pending_cases self = {.run = run,
                          .requests = qc_allocate(selection->count, sizeof(qc_request)),
                          .cases = qc_allocate(selection->count, sizeof(size_t)),
                          .error = error};
    for (size_t i = 0; i < selection->count; i++) {
        if (run->states[i] == STARTED_EARLIER) {
            qc_note("%s was under way when the earlier run stopped; it runs again",
                    selection->requests[i].name);
        }
        if (run->states[i] != RECORDED && !run->skips[i]) {
            self.requests[self.count] = selection->requests[i];
            self.cases[self.count++] = i;
        }
    }
    if (run->replayed && self.count == 0) {
        qc_results_add_note(run->results, "--resume ran no case: every result is from the journal "
                                          "of the earlier run, and so is the date.");
    }
    qc_ending ending = qc_interruption()       ? QC_ENDING_INTERRUPTED
                       : within_max_fails(run) ? run_batch(&self, why)
                                               : QC_ENDING_STOPPED;
    free(self.requests);
    free(self.cases);
    if (ending == QC_ENDING_INTERRUPTED) {
        qc_error_set(why, "%s%s", qc_interruption(),
                     run->plan->kind->print ? "" : "; --resume finishes it");
    } else if (ending == QC_ENDING_STOPPED) {
        qc_error_set(why, "--max-fails was reached");
    } else if (ending == QC_ENDING_REFUSED) {
        *error = *why;
    }
    return !self.broken && ending != QC_ENDING_REFUSED;
}

static bool run_source(qc_device_run *run, qc_error *why, qc_error *error) {
    const qc_case_source *source = run->plan->kind->source;
    const qc_ending ending = source->run(source->user, run->number, why);
    run->ended_early = ending != QC_ENDING_COMPLETE;
    if (ending == QC_ENDING_INTERRUPTED) {
        qc_error_set(why, "%s; --resume goes on", qc_interruption());
    }
    *error = *why;
    return ending != QC_ENDING_REFUSED;
}

static void note_absent_machine_code(qc_device_run *run) {
    const qc_pipeline_list *pipelines = &run->results->pipelines;
    bool absent = run->plan->session.options->machine_code && pipelines->count;
    for (size_t i = 0; i < pipelines->count; i++) {
        absent = absent && !pipelines->items[i].now.has_machine_code;
    }
    if (absent) {
        qc_results_add_note(run->results,
                            "The driver gives no machine code, so --machine-code wrote none.");
    }
}

bool qc_device_run_finish(qc_device_run *run, qc_error *error) {
    const double start = qc_now();
    qc_error why = {""};
    if (run->target->death) {
        qc_target_explain_death(run->target, &why);
    } else if (!(run->plan->kind->source ? run_source : run_pending)(run, &why, error)) {
        return false;
    }
    qc_pool_free(run->pool);
    run->pool = NULL;
    if (qc_libraries_stamp(&run->libraries) != run->libraries_stamp &&
        qc_libraries_hash(&run->libraries) != run->libraries_hash) {
        run->results->driver_changed = true;
        add_problem(run, "A library of the driver or the backend changed during the run, so the "
                         "results may come from two builds.");
    }
    const double seconds =
        qc_now() - start + run->earlier_seconds / qc_session_jobs(&run->plan->session);
    if (!record_leftovers(run, why.text, error)) {
        return false;
    }
    note_absent_machine_code(run);
    /* A source of cases has no lists, and sets its own statuses. */
    qc_lists_apply(run->plan->kind->source ? NULL : run->lists, run->results);
    return qc_results_finish(run->results, seconds, error);
}

void qc_device_run_free(qc_device_run *run) {
    qc_pool_free(run->pool);
    if (run->results) {
        qc_results_free(run->results);
    }
    if (run->lists) {
        qc_lists_free(run->lists);
    }
    qc_strings_free(&run->libraries);
    free(run->skips);
    free(run->states);
}
