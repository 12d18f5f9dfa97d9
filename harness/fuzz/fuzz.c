#include "harness/fuzz/fuzz.h"

#include "harness/fuzz/draws.h"
#include "harness/fuzz/known.h"
#include "harness/fuzz/search.h"
#include "harness/session/suite_run.h"
#include "util/files.h"
#include "util/memory.h"
#include "util/text.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

typedef struct fuzz_run {
    const qc_options *given;
    qc_findings *findings; /* one for each device */
    size_t device_count;
    bool keeps_faults; /* of an earlier run into the folder */
} fuzz_run;

/* Ours holds nothing but numbered folders. */
static bool check_faults_folder(const char *out, qc_error *error) {
    char *path = qc_format("%s/" QC_FAULTS_FOLDER, out);
    DIR *listing = opendir(path);
    bool ours = listing || !qc_file_exists(out, QC_FAULTS_FOLDER);
    for (const struct dirent *entry; ours && listing && (entry = readdir(listing));) {
        const char *name = entry->d_name;
        ours = *name == '.' || name[strspn(name, "0123456789")] == '\0';
    }
    if (listing) {
        closedir(listing);
    }
    if (!ours) {
        qc_error_set(error,
                     "%s is in the way, and holds what qconform did not write. Move it away, or "
                     "pick another --out",
                     path);
    }
    free(path);
    return ours;
}

static bool lies_within(const char *path, const char *folder) {
    char *real = realpath(path, NULL);
    char *real_folder = realpath(folder, NULL);
    const size_t length = real_folder ? strlen(real_folder) : 0;
    const bool within = real && length && strncmp(real, real_folder, length) == 0 &&
                        (real[length] == '/' || real[length] == '\0');
    free(real);
    free(real_folder);
    return within;
}

static bool set_earlier_faults_aside(const char *out, qc_error *error) {
    if (!qc_file_exists(out, QC_FAULTS_FOLDER)) {
        return true;
    }
    char *from = qc_format("%s/" QC_FAULTS_FOLDER, out);
    char *to = qc_folder_set_aside(from, out, error);
    if (to) {
        qc_note("the earlier run's faults are now in %s", to);
    }
    const bool moved = to != NULL;
    free(from);
    free(to);
    return moved;
}

static bool can_draw(const qc_draw_settings *settings, qc_error *error) {
    qc_draws *draws = qc_draws_new(settings, error);
    const bool can = draws != NULL;
    qc_draws_free(draws);
    return can;
}

/* Refuses them while the earlier run can still be put back. */
static bool check_globs(const qc_options *options, const qc_device_run *device, qc_error *error) {
    qc_draw_settings settings = {device->plan->session.catalogue, &options->arguments,
                                 device->target->identity.features.items, options->seed};
    if (!can_draw(&settings, error)) {
        return false;
    }
    for (size_t i = 0; options->arguments.count > 1 && i < options->arguments.count; i++) {
        qc_strings one = {0};
        qc_error ignored;
        qc_strings_add(&one, options->arguments.items[i]);
        settings.globs = &one;
        if (!can_draw(&settings, &ignored)) {
            qc_note("\"%s\" matches no case beyond the suites", one.items[0]);
        }
        qc_strings_free(&one);
    }
    return true;
}

static bool prepare(void *user, qc_device_run *devices, size_t count, qc_error *error) {
    fuzz_run *self = user;
    const qc_options *options = self->given;
    if (!check_globs(options, devices, error) || !check_faults_folder(options->out, error)) {
        return false;
    }
    self->findings = qc_allocate(count, sizeof *self->findings);
    self->device_count = count;
    self->keeps_faults = options->resume;
    for (size_t i = 0; i < count; i++) {
        self->findings[i].device = &devices[i];
        for (size_t j = 0; j < options->known.count; j++) {
            const char *path = options->known.items[j];
            self->keeps_faults = self->keeps_faults || lies_within(path, options->out);
            if (!qc_known_read(path, &devices->plan->session, devices[i].target,
                               &self->findings[i].table, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool replay(void *user, size_t device, const char *name, qc_record *record,
                   qc_error *error) {
    const fuzz_run *self = user;
    return qc_findings_replay(&self->findings[device], name, record, error);
}

static qc_ending run_device(void *user, size_t device, qc_error *why) {
    fuzz_run *self = user;
    const qc_options *options = self->given;
    if (!self->keeps_faults && !set_earlier_faults_aside(options->out, why)) {
        return QC_ENDING_REFUSED;
    }
    self->keeps_faults = true;
    const qc_ending ending =
        qc_search_run(&self->findings[device], &options->arguments, options->seed,
                      options->seconds / (double)self->device_count, why);
    qc_findings_finish(&self->findings[device]);
    return ending;
}

int qc_fuzz(const qc_options *options) {
    if (options->seconds <= 0) {
        return qc_refuse(&(qc_error){"fuzz needs --seconds N: how long to search"});
    }
    fuzz_run self = {.given = options};
    qc_case_source source = {
        .user = &self, .prepare = prepare, .replay = replay, .run = run_device};
    source.identity.hash = options->seed;
    for (size_t i = 0; i < options->arguments.count; i++) {
        qc_name_set_add(&source.identity, options->arguments.items[i]);
    }
    /* The seed chooses the names. Their data is that of seed 0, so a name alone reruns a case. */
    qc_options run_options = *options;
    run_options.seed = 0;
    const int code = qc_suite_run(
        &run_options,
        &(qc_run_kind){.command = options->compile_only ? "fuzz --compile-only" : "fuzz",
                       .action = QC_ACTION_RUN,
                       .source = &source});
    for (size_t i = 0; i < self.device_count; i++) {
        qc_findings_free(&self.findings[i]);
    }
    free(self.findings);
    return code;
}
