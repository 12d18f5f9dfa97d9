#include "harness/session/leg.h"

#include "harness/base/folder.h"
#include "harness/runner/interrupt.h"
#include "reports/render/render.h"
#include "reports/results/identity_json.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct campaign_run {
    qc_campaign shared;
    qc_leg *legs; /* one for each of the session's targets */
    size_t leg_count;
    qc_report old, report;
} campaign_run;

static bool open_legs(campaign_run *run, qc_error *error) {
    qc_session *session = &run->shared.session;
    run->leg_count = session->target_count;
    run->legs = qc_allocate(run->leg_count, sizeof *run->legs);
    bool good = true;
    for (size_t i = 0; good && i < run->leg_count; i++) {
        run->legs[i] = (qc_leg){.campaign = &run->shared, .target = &session->targets[i]};
        if (session->trace) {
            qc_trace_turn_to(session->trace, i, qc_member(session->targets[i].identity, "name"));
        }
        good = qc_leg_open(&run->legs[i], error);
    }
    return good;
}

static bool prepare_legs(campaign_run *run, qc_error *error) {
    const qc_options *options = run->shared.session.options;
    const qc_list_files files = {.baselines = options->baselines.items,
                                 .flakes = options->flakes.items,
                                 .skips = options->skips.items};
    const char **slugs = qc_allocate(run->leg_count, sizeof *slugs);
    qc_identity *identities = qc_allocate(run->leg_count, sizeof *identities);
    const qc_identity **devices = qc_allocate(run->leg_count, sizeof(void *));
    qc_lists **loaded = qc_allocate(run->leg_count, sizeof(void *));
    for (size_t i = 0; i < run->leg_count; i++) {
        identities[i] = qc_identity_from_json(run->legs[i].target->identity);
        devices[i] = &identities[i];
        slugs[i] = run->legs[i].target->slug.text;
    }
    bool good = qc_lists_load(&files, devices, slugs, run->leg_count, loaded, error);
    for (size_t i = 0; good && i < run->leg_count; i++) {
        run->legs[i].lists = loaded[i];
    }
    for (size_t i = 0; good && i < run->leg_count; i++) {
        good = qc_leg_prepare(&run->legs[i], error);
    }
    for (size_t i = 0; i < run->leg_count; i++) {
        qc_identity_free(&identities[i]);
    }
    free(identities);
    free(devices);
    free(slugs);
    free(loaded);
    return good;
}

/* In the order in which a difference is best told. */
static json_t *journal_identity(const campaign_run *run) {
    const qc_session *session = &run->shared.session;
    const qc_options *options = session->options;
    const qc_name_set *whole = &run->shared.selection.whole;
    json_t *identity = json_object();
    qc_member_set(identity, "command", "%s", run->shared.kind->task);
    qc_member_set(identity, "suite version", "%u", run->shared.selection.version);
    qc_member_set(identity, "backend", "%s %s", session->backend_name,
                  session->backend_version ? session->backend_version : "");
    qc_member_set(identity, "selection", "%" PRIu64 " cases, hash %016" PRIx64, whole->count,
                  whole->hash);
    qc_member_set(identity, "shard", "%u/%u", options->shard.index, options->shard.count);
    qc_member_set(identity, "seed", "%" PRIu64, options->seed);
    qc_member_set(identity, "--repeat", "%" PRIu64, options->repeat ? options->repeat : 1);
    json_object_set_new(identity, "--validate", json_boolean(options->validate));
    json_object_set_new(identity, "--fault", qc_text_json(options->fault));
    json_object_set_new(identity, "--label", qc_text_json(options->label));
    json_object_set_new(identity, "--backend-option",
                        qc_strings_json(options->backend_options.items));
    json_t *devices = json_array();
    for (const qc_leg *leg = run->legs; leg < run->legs + run->leg_count; leg++) {
        json_array_append(devices, leg->opened ? leg->target->identity : json_null());
    }
    json_object_set_new(identity, "devices", devices);
    return identity;
}

static bool replay(void *user, size_t device, const char *name, json_t *record, qc_error *error) {
    campaign_run *run = user;
    return device >= run->leg_count || qc_leg_replay(&run->legs[device], name, record, error);
}

/* All that can refuse the run comes before the earlier run's files are touched. */
static bool set_up(campaign_run *run, const qc_options *options, qc_error *error) {
    qc_campaign *shared = &run->shared;
    qc_session *session = &shared->session;
    uint32_t version = options->resume ? qc_journal_suite_version(options->out, QC_SUITE_VERSION)
                                       : QC_SUITE_VERSION;
    if (!qc_session_begin(session, options, error) ||
        !qc_select(options, session->catalogue, shared->kind->default_shapes, version,
                   &shared->selection, error) ||
        (options->against && !qc_report_load(&run->old, options->against, error)) ||
        !qc_session_find_devices(session, error) || !qc_folder_claim(options->out, error) ||
        (options->trace && !(session->trace = qc_trace_open(options->trace, error)))) {
        return false;
    }
    shared->must_pass =
        qc_selection_must_pass(&shared->selection, session->catalogue, &shared->must_pass_list);
    if (!open_legs(run, error) || !prepare_legs(run, error)) {
        return false;
    }
    json_t *identity = journal_identity(run);
    shared->journal =
        qc_journal_open(options->out, identity, options->resume ? replay : NULL, run, error);
    json_decref(identity);
    return shared->journal && qc_report_clear(options->out, error);
}

static bool run_legs(campaign_run *run, qc_error *error) {
    qc_session *session = &run->shared.session;
    if (!session->options->no_fork) {
        qc_interrupt_catch();
    }
    for (size_t i = 0; i < run->leg_count; i++) {
        if (session->trace) {
            qc_trace_turn_to(session->trace, i, NULL);
        }
        if (!qc_leg_run(&run->legs[i], i, error)) {
            return false;
        }
        qc_report_add(&run->report, run->legs[i].results);
        run->legs[i].results = NULL;
    }
    return true;
}

/* Runs that cannot be compared still get their report. */
static bool publish(campaign_run *run, const qc_options *options, qc_error *error) {
    bool compared = !options->against || qc_report_compare(&run->report, &run->old, error);
    qc_report_free(&run->old);
    qc_error failure;
    if (!qc_report_write_all(&run->report, options->out, &failure)) {
        return qc_error_set(error, "%s", failure.text);
    }
    qc_report_print(&run->report, options->out, stdout);
    return compared;
}

int qc_campaign_run(const qc_options *options, const qc_campaign_kind *kind) {
    campaign_run run = {.shared.kind = kind};
    qc_error error;
    bool good =
        set_up(&run, options, &error) && run_legs(&run, &error) && publish(&run, options, &error);
    int code = good ? qc_report_gate(&run.report) : qc_refuse(&error);
    if (good && code == QC_EXIT_COULD_NOT_RUN) {
        qc_note("every case was skipped, so the run proves nothing");
    }
    for (size_t i = 0; i < run.leg_count; i++) {
        qc_leg_free(&run.legs[i]);
    }
    if (run.shared.session.trace && !qc_trace_close(run.shared.session.trace, &error)) {
        code = qc_refuse(&error);
    }
    free(run.legs);
    qc_report_free(&run.old);
    qc_report_free(&run.report);
    qc_journal_close(run.shared.journal);
    free(run.shared.must_pass);
    qc_selection_free(&run.shared.selection);
    qc_session_end(&run.shared.session);
    return code;
}
