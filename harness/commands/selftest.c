#include "harness/selftest/selftest.h"
#include "cases/random.h"
#include "harness/commands/commands.h"
#include "harness/session/targets.h"
#include "util/memory.h"
#include "util/text.h"

#include <fnmatch.h>
#include <stdlib.h>

static bool is_wanted(const qc_options *options, const qc_fault *fault) {
    bool wanted = options->arguments.count == 0;
    for (size_t index = 0; index < options->arguments.count; index++) {
        wanted |= fnmatch(options->arguments.items[index], fault->name, 0) == 0;
    }
    return wanted;
}

/* The first few of a seeded shuffle. */
static void sample(qc_fault_list *list, size_t count, uint64_t seed) {
    qc_random random = {seed};
    for (size_t index = 0; index < count && index < list->count; index++) {
        const size_t other = index + qc_random_bits(&random) % (list->count - index);
        const qc_fault *drawn = list->faults[other];
        list->faults[other] = list->faults[index];
        list->faults[index] = drawn;
    }
    list->count = count < list->count ? count : list->count;
}

static void add_wanted(const qc_options *options, const qc_fault *(*at)(size_t),
                       qc_fault_list *list) {
    for (size_t index = 0; at(index); index++) {
        if (is_wanted(options, at(index))) {
            list->faults = qc_grow((void *)list->faults, list->count, sizeof(const qc_fault *));
            list->faults[list->count++] = at(index);
        }
    }
}

/* A misspelled name among several must not pass for a fault that was caught. */
static void note_unmatched(const qc_strings *arguments, qc_fault_list list) {
    for (size_t argument = 0; argument < arguments->count; argument++) {
        bool matched = false;
        for (size_t index = 0; index < list.count; index++) {
            matched |= fnmatch(arguments->items[argument], list.faults[index]->name, 0) == 0;
        }
        if (!matched) {
            qc_note("\"%s\" matches no fault", arguments->items[argument]);
        }
    }
}

static bool choose_faults(const qc_options *options, qc_fault_list *list, qc_error *error) {
    add_wanted(options, options->mutations ? qc_mutation_at : qc_fault_at, list);
    /* They are for --fault under `fuzz`, and smoke is not expected to catch them. */
    if (options->list && !options->mutations) {
        add_wanted(options, qc_narrow_fault_at, list);
    }
    note_unmatched(&options->arguments, *list);
    if (options->mutations) {
        sample(list, options->mutations, options->mutation_seed);
    }
    return list->count > 0 ||
           qc_error_set(error, "no fault matches; see `qconform selftest --list`");
}

static void print_fault(const qc_fault *fault) {
    static const char *const sorts[] = {[QC_FAULT_DRIVER] = "driver",
                                        [QC_FAULT_KERNEL] = "kernel",
                                        [QC_FAULT_WRITE] = "write",
                                        [QC_FAULT_MUTATION] = "mutation",
                                        [QC_FAULT_NARROW] = "narrow"};
    printf("%-28s %-8s %s\n", fault->name, sorts[fault->sort], fault->description);
}

static void print_detection(void *user, const qc_fault *fault, const qc_detection *detection) {
    static const char *const words[QC_FINDING_COUNT] = {"caught", "MISSED", "not shown"};
    size_t *counts = user;
    counts[detection->finding]++;
    printf("  %-9s %-28s %5zu run  ", words[detection->finding], fault->name, detection->cases_run);
    qc_text_print(stdout, detection->detail.text);
    putchar('\n');
    (void)fflush(stdout);
}

static int test_device(const qc_session *session, const qc_target *target, qc_fault_list list) {
    const bool diagnose = session->options->diagnose;
    qc_text_print(stdout, target->identity.name);
    putchar('\n');
    qc_error error;
    if (target->death) {
        qc_target_explain_death(target, &error);
        qc_note("%s", error.text);
        return QC_EXIT_UNEXPECTED;
    }
    qc_selftest test;
    qc_selftest_begin(&test, session, target);
    size_t counts[QC_FINDING_COUNT] = {0};
    const bool good =
        qc_selftest_each(&test, list, diagnose ? qc_selftest_diagnose : qc_selftest_detect,
                         print_detection, counts, &error);
    qc_selftest_end(&test);
    if (!good) {
        return qc_refuse(&error);
    }
    const size_t shown = counts[QC_FINDING_CAUGHT] + counts[QC_FINDING_MISSED];
    printf("smoke catches %zu of %zu faults. This device cannot show %zu more.\n",
           counts[QC_FINDING_CAUGHT], shown, counts[QC_FINDING_CANNOT_SHOW]);
    return shown > 0 && (diagnose || counts[QC_FINDING_MISSED] == 0) ? QC_EXIT_OK
                                                                     : QC_EXIT_UNEXPECTED;
}

static int test_devices(const qc_options *options, qc_fault_list list) {
    qc_session session = {0};
    qc_error error;
    const bool ready =
        (!options->backend ||
         qc_error_set(&error, "faults can be planted only in the built-in backend")) &&
        qc_session_begin(&session, options, &error) && qc_session_find_devices(&session, &error);
    int code = ready ? QC_EXIT_OK : qc_refuse(&error);
    for (size_t index = 0; code != QC_EXIT_COULD_NOT_RUN && index < session.target_count; index++) {
        const int device_code = test_device(&session, &session.targets[index], list);
        code = device_code > code ? device_code : code;
    }
    qc_session_end(&session);
    return code;
}

static int selftest(const qc_options *options) {
    qc_fault_list list = {0};
    qc_error error;
    int code = choose_faults(options, &list, &error) ? QC_EXIT_OK : qc_refuse(&error);
    for (size_t index = 0; options->list && index < list.count; index++) {
        print_fault(list.faults[index]);
    }
    if (code == QC_EXIT_OK && !options->list) {
        code = test_devices(options, list);
    }
    free((void *)list.faults);
    return code;
}

const qc_command_row qc_command_selftest = {
    .name = "selftest",
    .usage = "[FAULT | GLOB]... [OPTIONS]",
    .summary = "plant faults, and show that smoke catches each",
    .details =
        "Plants one fault at a time in the shaders or the dispatches, runs the cases of smoke that "
        "it affects, and prints the first that fails with it and passes without it. A fault that "
        "the device cannot show is listed with the reason. Exits 1 if any other is missed.",
    .groups = QC_GROUPS_DEVICES | QC_GROUP_JOBS | QC_GROUP_SELFTEST,
    .most_arguments = SIZE_MAX,
    .main = selftest,
};
