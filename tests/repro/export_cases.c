/* export_cases NAME...: writes each case's reproducer into a new folder of that name, even where
 * the case passes, and prints the names of those that the first device can run. The
 * variable EXPORT_OPTION may hold one option for the backend. */
#include "gpu/builtin/builtin.h"
#include "harness/judge/trial.h"

#include <stdlib.h>
#include <sys/stat.h>

#define UNUSED __attribute__((unused))

static void ignore_device(UNUSED void *user, UNUSED const qc_device_info *device) {
}

static void enter(UNUSED void *user, UNUSED const char *phase) {
}

static void enter_own(UNUSED void *user, UNUSED qc_phase phase) {
}

static void uses_features(UNUSED void *user, UNUSED const char *const *features) {
}

static void leave(UNUSED void *user) {
}

static bool export_case(const qc_subject *subject, const char *name, qc_message *message) {
    qc_spec spec;
    qc_error error;
    if (!qc_spec_parse(subject->backend->catalogue, name, &spec, &error)) {
        qc_message_set(message, "%.500s", error.text);
        return false;
    }
    qc_trial *trial = NULL;
    qc_outcome outcome = qc_trial_begin(subject, &spec, 0, &trial);
    qc_message_set(message, "cannot prepare %s", name);
    if (outcome == QC_OK) {
        mkdir(name, 0777);
        outcome = qc_trial_export(trial, name, message);
        puts(name);
    }
    qc_trial_end(trial);
    return outcome < QC_REFUSED;
}

int main(int argc, char **argv) {
    const qc_observer observer = {.struct_size = sizeof observer,
                                  .enter = enter,
                                  .leave = leave,
                                  .uses_features = uses_features};
    const qc_open_parameters parameters = {.struct_size = sizeof parameters,
                                           .options =
                                               (const char *[]){getenv("EXPORT_OPTION"), NULL},
                                           .observer = &observer};
    qc_subject subject = {.backend = qc_builtin_backend(), .enter = enter_own, .leave = leave};
    qc_message message;
    bool ok = subject.backend->open(&parameters, ignore_device, NULL, &subject.session, &message) ==
              QC_OK;
    for (int i = 1; ok && i < argc; i++) {
        ok = export_case(&subject, argv[i], &message);
    }
    if (subject.session) {
        subject.backend->close(subject.session);
    }
    if (!ok) {
        (void)fprintf(stderr, "%s\n", message.text);
    }
    return ok ? 0 : 1;
}
