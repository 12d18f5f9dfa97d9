#include "harness/session/suite_run.h"

#include "harness/os/signals.h"
#include "harness/output/publish.h"
#include "harness/session/builtin_must_pass.h"
#include "harness/session/exclusions.h"
#include "harness/session/targets.h"
#include "reports/results/wording.h"
#include "util/memory.h"
#include "util/text.h"

#include <stdlib.h>
#include <time.h>

typedef struct suite_run {
    qc_run_plan plan;
    qc_output *output;
    qc_device_run *devices; /* one for each of the session's targets */
    size_t device_count;
    qc_report old, report;
} suite_run;

/* First of all, since a driver may hang or take the machine down as soon as it is loaded. */
static bool claim_folder(suite_run *run, const qc_options *options, qc_error *error) {
    run->output = qc_output_open(options->out, QC_OUTPUT_REPORT, error);
    if (!run->output) {
        return false;
    }
    const qc_strings *const inputs[] = {&options->caselists, &options->baselines, &options->flakes,
                                        &options->skips};
    for (size_t i = 0; i < QC_COUNT(inputs); i++) {
        qc_output_add_inputs(run->output, inputs[i]);
    }
    /* If this run is killed before it has a journal, --resume must not find the earlier run's. */
    uint32_t version = 0;
    int64_t started = 0;
    return (options->resume || (qc_journal_inspect(options->out, &version, &started, error) &&
                                qc_output_discard(run->output, QC_JOURNAL_NAME, error))) &&
           qc_output_withdraw(run->output, error);
}

static void add_setting(qc_strings *settings, const char *name) {
    const char *value = getenv(name);
    if (value && *value) {
        qc_sentences_add(settings, "%s=%s", name, value);
    }
}

/* Before a driver is chosen, which changes some of them. */
static qc_strings read_environment(const qc_options *options) {
    static const char *const loader[] = {"VK_DRIVER_FILES", "VK_ICD_FILENAMES",
                                         "VK_ADD_DRIVER_FILES", "VK_LOADER_DRIVERS_SELECT",
                                         "VK_LOADER_DRIVERS_DISABLE"};
    qc_strings settings = {0};
    for (size_t i = 0; i < QC_COUNT(loader); i++) {
        add_setting(&settings, loader[i]);
    }
    if (options->backend) {
        add_setting(&settings, "QCONFORM_PYTHON");
    }
    return settings;
}

static bool select_cases(qc_run_plan *plan, qc_error *error) {
    const qc_options *options = plan->session.options;
    const int64_t now = time(NULL);
    uint32_t journal_version = QC_SUITE_VERSION;
    int64_t journal_started = now;
    if (!qc_journal_inspect(options->out, &journal_version, &journal_started, error)) {
        return false;
    }
    const uint32_t version = options->resume ? journal_version : QC_SUITE_VERSION;
    if (plan->kind->source) {
        plan->selection =
            (qc_selection){.whole = plan->kind->source->identity, .version = QC_SUITE_VERSION};
    } else if (!qc_select(options, plan->session.catalogue, plan->kind->default_shapes, version,
                          &plan->selection, error)) {
        return false;
    }
    plan->started = options->resume ? journal_started : now;
    if (!options->backend) {
        plan->must_pass_list = qc_builtin_must_pass[plan->selection.version];
    }
    plan->must_pass =
        qc_selection_must_pass(&plan->selection, plan->session.catalogue, &plan->must_pass_list);
    if (plan->session.description.interface_version >= 2) {
        plan->limits = qc_exclusions_find(plan->session.catalogue, plan->selection.version);
    }
    return qc_session_end_generating(&plan->session, error);
}

static bool open_devices(suite_run *run, qc_error *error) {
    qc_session *session = &run->plan.session;
    run->device_count = session->target_count;
    run->devices = qc_allocate(run->device_count, sizeof *run->devices);
    bool good = true;
    for (size_t i = 0; good && i < run->device_count; i++) {
        qc_target *target = &session->targets[i];
        run->devices[i] = (qc_device_run){.plan = &run->plan, .target = target, .number = i};
        if (session->trace) {
            qc_trace_set_device(session->trace, i, target->identity.name);
        }
        good = qc_publish_check(run->output, target->slug.text,
                                run->plan.kind->action == QC_ACTION_BENCH, error) &&
               qc_device_run_open(&run->devices[i], error);
    }
    return good &&
           (!qc_interruption() || qc_error_set(error, "%s before any case ran", qc_interruption()));
}

static bool prepare_devices(suite_run *run, qc_error *error) {
    const qc_options *options = run->plan.session.options;
    const qc_list_files files = {.baselines = options->baselines.items,
                                 .flakes = options->flakes.items,
                                 .skips = options->skips.items,
                                 .compile_only = options->compile_only};
    const char **slugs = qc_allocate(run->device_count, sizeof *slugs);
    const qc_identity **devices = qc_allocate(run->device_count, sizeof(void *));
    qc_lists **loaded = qc_allocate(run->device_count, sizeof(void *));
    for (size_t i = 0; i < run->device_count; i++) {
        devices[i] = &run->devices[i].target->identity;
        slugs[i] = run->devices[i].target->slug.text;
    }
    bool good = qc_lists_load(&files, devices, slugs, run->device_count, loaded, error);
    for (size_t i = 0; good && i < run->device_count; i++) {
        run->devices[i].lists = loaded[i];
    }
    for (size_t i = 0; good && i < run->device_count; i++) {
        good = qc_device_run_prepare(&run->devices[i], error);
    }
    free(slugs);
    free(devices);
    free(loaded);
    const qc_case_source *source = run->plan.kind->source;
    return good &&
           (!source || source->prepare(source->user, run->devices, run->device_count, error));
}

static bool replay(void *user, size_t device, const char *name, qc_record *record,
                   qc_error *error) {
    suite_run *run = user;
    const qc_case_source *source = run->plan.kind->source;
    return device >= run->device_count ||
           (source ? source->replay(source->user, device, name, record, error)
                   : qc_device_run_replay(&run->devices[device], name, record, error));
}

static bool open_journal(suite_run *run, qc_error *error) {
    qc_run_plan *plan = &run->plan;
    const qc_options *options = plan->session.options;
    qc_journal_device *devices = qc_allocate(run->device_count, sizeof *devices);
    for (size_t i = 0; i < run->device_count; i++) {
        const qc_device_run *device = &run->devices[i];
        devices[i] = (qc_journal_device){device->opened ? &device->target->identity : NULL,
                                         device->libraries_hash};
    }
    const qc_journal_header header = {.command = plan->kind->command,
                                      .options = options,
                                      .suite_version = plan->selection.version,
                                      .selection = plan->selection.whole,
                                      .backend_name = plan->session.backend_name,
                                      .backend_version = plan->session.backend_version,
                                      .devices = devices,
                                      .device_count = run->device_count,
                                      .started = plan->started};
    plan->journal =
        qc_journal_open(options->out, &header, options->resume ? replay : NULL, run, error);
    free(devices);
    return plan->journal != NULL;
}

/* All that can refuse the run. */
static bool set_up(suite_run *run, const qc_options *options, qc_error *error) {
    qc_session *session = &run->plan.session;
    return claim_folder(run, options, error) && qc_session_begin(session, options, error) &&
           select_cases(&run->plan, error) &&
           (!options->against ||
            (qc_publish_load_reference(run->output, options->against, &run->old, error) &&
             qc_report_check_kind(&run->old, options->compile_only, error))) &&
           qc_session_find_devices(session, error) &&
           (!options->trace || (session->trace = qc_trace_open(options->trace, error))) &&
           open_devices(run, error) && prepare_devices(run, error) && open_journal(run, error);
}

static bool run_devices(suite_run *run, qc_error *error) {
    qc_session *session = &run->plan.session;
    for (size_t i = 0; i < run->device_count; i++) {
        if (session->trace) {
            qc_trace_set_device(session->trace, i, NULL);
        }
        if (!qc_device_run_finish(&run->devices[i], error)) {
            return false;
        }
        qc_report_add(&run->report, run->devices[i].results);
        run->devices[i].results = NULL;
    }
    return true;
}

/* Runs that cannot be compared still get their report. */
static bool publish(suite_run *run, const qc_options *options, qc_error *error) {
    const bool compared =
        !options->against || (qc_report_compare(&run->report, &run->old, error) &&
                              qc_report_limit_growth(&run->report, &options->max_growth, error));
    qc_report_free(&run->old);
    if (!compared) {
        qc_report_add_note(&run->report,
                           "The run of --against has none of these devices, so qconform exited 2. "
                           "The gate here is that of a run with no comparison.");
    }
    if (run->plan.kind->complete) {
        run->plan.kind->complete(&run->plan.session, &run->report);
    }
    qc_publication how = {.failed = !compared || qc_report_gate(&run->report) != QC_EXIT_OK};
    for (size_t i = 0; i < run->device_count; i++) {
        how.ended_early = how.ended_early || run->devices[i].ended_early;
    }
    qc_error failure;
    if (!qc_publish(run->output, &run->report, how, &failure)) {
        return qc_error_set(error, "%s", failure.text);
    }
    return compared;
}

int qc_suite_run(const qc_options *options, const qc_run_kind *kind) {
    suite_run run = {.plan.kind = kind, .plan.environment = read_environment(options)};
    qc_error error;
    if (!options->no_fork) {
        qc_interrupt_catch();
    }
    const bool began = set_up(&run, options, &error);
    if (!began && !qc_interruption()) {
        qc_output_restore(run.output);
    }
    const bool good = began && run_devices(&run, &error) && publish(&run, options, &error);
    int code = good ? qc_report_gate(&run.report) : qc_refuse(&error);
    if (good && code == QC_EXIT_COULD_NOT_RUN) {
        qc_note("every case was skipped, so the run proves nothing");
    }
    for (size_t i = 0; i < run.device_count; i++) {
        qc_device_run_free(&run.devices[i]);
    }
    if (run.plan.session.trace && !qc_trace_close(run.plan.session.trace, began, &error)) {
        code = qc_refuse(&error);
    }
    free(run.devices);
    qc_report_free(&run.old);
    qc_report_free(&run.report);
    qc_journal_close(run.plan.journal);
    qc_output_close(run.output);
    free(run.plan.must_pass);
    qc_strings_free(&run.plan.environment);
    qc_backend_limits_free(run.plan.limits);
    qc_selection_free(&run.plan.selection);
    qc_session_end(&run.plan.session);
    return code;
}
