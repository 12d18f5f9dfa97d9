/* A leg, before any case runs. */
#include "harness/session/leg.h"
#include "reports/results/identity_json.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

static bool is_expected_device(const qc_target *target, const char *text) {
    static const char *const keys[] = {"name", "driver_name", "driver_version", "driver_info"};
    bool found = strcasestr(target->slug.text, text) != NULL;
    for (size_t i = 0; i < QC_COUNT(keys); i++) {
        const char *value = qc_member(target->identity, keys[i]);
        found = found || (value && strcasestr(value, text));
    }
    return found;
}

bool qc_leg_open(qc_leg *leg, qc_error *error) {
    const qc_session *session = &leg->campaign->session;
    const char *expected = session->options->expected_device;
    qc_target *target = leg->target;
    if (target->death) {
        return true;
    }
    if (expected && !is_expected_device(target, expected)) {
        return qc_error_set(error, "--expect-device %s: the device is %s", expected,
                            qc_member(target->identity, "name"));
    }
    uint32_t jobs = leg->campaign->kind->jobs;
    leg->runner = qc_session_runner(session, target, jobs ? jobs : qc_session_jobs(session), NULL);
    json_t *record = qc_runner_open(leg->runner);
    bool good = !json_object_get(record, "refused") ||
                qc_error_set(error, "%s", qc_member(record, "reason"));
    leg->opened = qc_record_status(record) == QC_STATUS_PASS;
    if (leg->opened) {
        json_object_update(target->identity, json_object_get(record, "device"));
    }
    json_decref(record);
    return good;
}

/* Whether the target's manifest, or with none the environment, leads to other devices too. */
static bool has_siblings(const qc_session *session, const qc_target *target) {
    bool chosen = session->target_count < session->listed_count;
    for (size_t i = 0; i < session->target_count; i++) {
        chosen = chosen || session->targets[i].index > 0;
    }
    return chosen && !target->death;
}

static qc_results *new_results(const qc_leg *leg) {
    const qc_campaign *campaign = leg->campaign;
    const qc_session *session = &campaign->session;
    const qc_options *options = session->options;
    const qc_target *target = leg->target;
    char index[16];
    (void)snprintf(index, sizeof index, "%u", target->index);
    /* Commands that rerun a case name the driver wherever there was a choice. */
    bool choice = options->drivers.count || session->listed_count > 1;
    qc_identity identity = qc_identity_from_json(target->identity);
    const qc_header header = {
        .release = QC_VERSION,
        .suite = campaign->selection.suite,
        .suite_version = campaign->selection.version,
        .command = options->command_line,
        .seed = options->seed,
        .shard_index = options->shard.index,
        .shard_count = options->shard.count,
        .label = options->label,
        .selection = campaign->selection.whole,
        .must_pass = campaign->must_pass_list,
        .started = time(NULL),
        .backend_name = session->backend_name,
        .backend_version = session->backend_version,
        .backend_library = options->backend,
        .backend_options = options->backend_options.items,
        .fault = options->fault,
        .shader_dir = options->shader_dir,
        .manifest = choice ? target->manifest : NULL,
        .device_argument = has_siblings(session, target) ? index : NULL,
        .repeat = (uint32_t)options->repeat,
        .timeout = options->timeout,
        .validate = options->validate,
        .slug = target->slug.text,
        .device = &identity,
    };
    qc_results *results = qc_results_new(&header);
    qc_identity_free(&identity);
    return results;
}

static void require_feature(qc_leg *leg, const char *name) {
    const json_t *features = json_object_get(leg->target->identity, "features");
    for (size_t i = 0; i < json_array_size(features); i++) {
        if (strcasecmp(json_string_value(json_array_get(features, i)), name) == 0) {
            return;
        }
    }
    char *problem = qc_format("The device lacks the required feature %s.", name);
    qc_results_add_problem(leg->results, problem);
    free(problem);
}

bool qc_leg_prepare(qc_leg *leg, qc_error *error) {
    const qc_selection *selection = &leg->campaign->selection;
    leg->skips = qc_allocate(selection->count, sizeof *leg->skips);
    leg->states = qc_allocate(selection->count, sizeof *leg->states);
    for (size_t i = 0; i < selection->count; i++) {
        if (!qc_lists_select(leg->lists, selection->requests[i].name, &leg->skips[i], error)) {
            return false;
        }
    }
    leg->results = new_results(leg);
    const qc_strings *required = &leg->campaign->session.options->required_features;
    for (size_t i = 0; !leg->target->death && i < required->count; i++) {
        require_feature(leg, required->items[i]);
    }
    return true;
}

void qc_leg_free(qc_leg *leg) {
    qc_runner_free(leg->runner);
    if (leg->results) {
        qc_results_free(leg->results);
    }
    if (leg->lists) {
        qc_lists_free(leg->lists);
    }
    free(leg->skips);
    free(leg->states);
}
