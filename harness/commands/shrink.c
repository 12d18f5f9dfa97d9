#include "harness/commands/commands.h"
#include "harness/session/case_json.h"
#include "harness/session/one_case.h"
#include "harness/session/reproducer.h"
#include "harness/worker/dump.h"
#include "util/files.h"
#include "util/text.h"

#include <stdlib.h>

/* Only the backend knows the names of a reproducer's files. So where the folder holds files of the
 * user's, the given case is exported once, just for its names. */
static bool check_folder(const qc_session *session, const qc_request *request, qc_output *output,
                         qc_error *error) {
    if (!qc_output_is_shared(output)) {
        return true;
    }
    qc_record ignored = {0};
    const char *staging = qc_output_stage(output, error);
    bool good = staging && qc_output_check(output, QC_CASE_FILE, error) &&
                qc_output_check(output, QC_REPRODUCER_SOURCE, error) &&
                qc_output_check(output, QC_BUG_REPORT, error) &&
                qc_output_check(output, QC_REDUCE_SCRIPT, error) &&
                qc_one_case_try(session, session->targets, QC_ACTION_EXPORT, request, staging,
                                &ignored, error) &&
                qc_output_check_staged(output, error);
    qc_record_free(&ignored);
    return good;
}

static void print_path(const char *before, const char *folder, const char *name) {
    printf("%s", before);
    qc_text_print_shell(stdout, folder);
    printf("/%s\n", name);
}

static void present_reproducer(const qc_options *options, const char *outcome,
                               bool has_amber_script) {
    if (outcome) {
        qc_text_print(stdout, outcome);
        putchar('\n');
    }
    if (has_amber_script) {
        print_path("Amber script: ", options->out, QC_AMBER_SCRIPT);
    } else if (!options->backend) {
        print_path("Amber cannot express this job. The reason is in ", options->out, QC_BUG_REPORT);
    }
    if (qc_file_exists(options->out, QC_REDUCE_SCRIPT)) {
        print_path("To reduce its SPIR-V further: bash ", options->out, QC_REDUCE_SCRIPT);
    }
    printf("Reproducer: cd ");
    qc_text_print_shell(stdout, options->out);
    printf(" && cc repro.c -o repro -lvulkan && ./repro%s\n",
           options->compile_only ? " --compile-only" : "");
}

static bool present(const qc_session *session, const qc_target *target,
                    const qc_shrinking *shrinking, qc_output *output, qc_error *error) {
    printf("%s\nSteps: %zu. Runs: %zu.%s\n", shrinking->record.description, shrinking->steps,
           shrinking->runs,
           shrinking->unsteady ? " It fails in some runs only: rerun it with --repeat 64." : "");
    qc_record export = {0};
    char *outcome = NULL;
    const char *staging = qc_output_stage(output, error);
    bool good = staging &&
                qc_reproducer_write(session, target, shrinking, staging, &export, error) &&
                qc_reproducer_check(session, target, &shrinking->record, staging, &outcome, error);
    /* Once in the folder, a file of that name may be the user's. */
    const bool has_amber_script = good && qc_file_exists(staging, QC_AMBER_SCRIPT);
    good = good && qc_output_commit(output, error);
    if (good && export.status == QC_STATUS_PASS) {
        present_reproducer(session->options, outcome, has_amber_script);
    } else if (good) {
        printf("No reproducer: ");
        qc_text_print(stdout, export.reason);
        putchar('\n');
    }
    if (good && shrinking->request.program) {
        printf("Its name alone does not run it. Use: --program ");
        qc_text_print_shell(stdout, session->options->out);
        puts("/" QC_PROGRAM_FILE);
    }
    if (good && shrinking->request.data) {
        printf("Its name alone does not run it. Add: --data ");
        qc_text_print_shell(stdout, shrinking->request.data);
        putchar('\n');
    }
    puts(shrinking->record.name);
    free(outcome);
    qc_record_free(&export);
    return good;
}

static bool shrink_on(const qc_session *session, const qc_target *target, const qc_request *request,
                      qc_shrinking *shrinking, qc_error *error) {
    const qc_shrink_settings settings = {.pool = qc_session_pool(session, target, 1),
                                         .tells_steps = true};
    const bool done = qc_shrink(session, &settings, request, shrinking, error);
    qc_pool_free(settings.pool);
    return done;
}

static int shrink_case(const qc_session *session, const qc_request *request, qc_output *output) {
    qc_error error;
    if (!check_folder(session, request, output, &error)) {
        return qc_refuse(&error);
    }
    int code = QC_EXIT_COULD_NOT_RUN;
    for (size_t i = 0; i < session->target_count; i++) {
        const qc_target *target = &session->targets[i];
        qc_shrinking shrinking = {0};
        if (target->death ? !qc_one_case_try(session, target, QC_ACTION_RUN, request, NULL,
                                             &shrinking.record, &error)
                          : !shrink_on(session, target, request, &shrinking, &error)) {
            return qc_refuse(&error);
        }
        qc_one_case_print(target, &shrinking.record);
        const qc_status status = shrinking.record.status;
        bool presented =
            qc_status_failed(status) && present(session, target, &shrinking, output, &error);
        qc_shrinking_free(&shrinking);
        if (qc_status_failed(status)) {
            return presented ? QC_EXIT_OK : qc_refuse(&error);
        }
        code = status == QC_STATUS_MISSING ? QC_EXIT_UNEXPECTED : code;
    }
    qc_note("%s does not fail here, so there is nothing to shrink", request->name);
    return code;
}

static int shrink(const qc_options *options) {
    return qc_one_case_run(options, QC_OUTPUT_REPRODUCER, shrink_case);
}

const qc_command_row qc_command_shrink = {
    .name = "shrink",
    .usage = "NAME [OPTIONS]",
    .summary = "find the smallest case that still fails, and write its reproducer",
    .details =
        "On the first device where the case gives a wrong result, crashes or hangs, reduces "
        "its shape, options and stages, or a program's instructions, for as long as it "
        "fails in the same way. Writes repro.c "
        "with its data, an Amber script and a text for a bug tracker. Runs repro.c where there is "
        "a C compiler, and says whether it shows the fault. Prints the smallest name last. "
        "With --data and no name, it takes the first of those cases that fails. "
        "Exits 0 once that is done, and 2 if the case does not fail.",
    .groups =
        QC_GROUP_PROGRAM | QC_GROUPS_DEVICES | QC_GROUP_CASE | QC_GROUP_COMPILE_ONLY | QC_GROUP_OUT,
    .least_arguments = 1,
    .most_arguments = 1,
    .default_out = "qconform-shrink",
    .main = shrink,
};
