#include "harness/base/folder.h"
#include "harness/commands/commands.h"
#include "harness/session/one_case.h"
#include "harness/session/shrinker.h"

#include <stdlib.h>

#define BUG_REPORT "bug-report.txt"

/* The backend wrote the report before the case ran, so it lacks what happened. */
static void complete_bug_report(const char *folder, const qc_shrinking *shrinking) {
    char *path = qc_format("%s/" BUG_REPORT, folder);
    FILE *file = fopen(path, "r+e");
    free(path);
    if (file) {
        (void)fseek(file, 0, SEEK_END);
        (void)fprintf(file,
                      "\nThe case: %s\nSeen%s: %s: ", qc_member(shrinking->record, "description"),
                      shrinking->unsteady ? " in some runs only" : "",
                      qc_member(shrinking->record, "status"));
        qc_text_print(file, qc_member(shrinking->record, "reason"));
        (void)fputc('\n', file);
        (void)fclose(file);
    }
}

static bool write_reproducer(const qc_session *session, const qc_target *target,
                             const qc_shrinking *shrinking, qc_error *error) {
    const char *folder = session->options->out;
    const qc_request request = {.name = qc_member(shrinking->record, "name")};
    json_t *answer = qc_one_case_try(session, target, "export", &request, error);
    if (!answer) {
        return false;
    }
    if (qc_record_status(answer) == QC_STATUS_PASS) {
        complete_bug_report(folder, shrinking);
        printf("Reproducer: cd ");
        qc_text_print_shell(stdout, folder);
        printf(" && cc repro.c -o repro -lvulkan && ./repro");
    } else {
        printf("No reproducer: ");
        qc_text_print(stdout, qc_member(answer, "reason"));
    }
    putchar('\n');
    json_decref(answer);
    return true;
}

static bool present(const qc_session *session, const qc_target *target,
                    const qc_shrinking *shrinking, qc_error *error) {
    printf("%s\nSteps: %zu. Runs: %zu.%s\n", qc_member(shrinking->record, "description"),
           shrinking->steps, shrinking->runs,
           shrinking->unsteady ? " It fails in some runs only: rerun it with --repeat 64." : "");
    if (!qc_one_case_save(session, target, shrinking->record, error) ||
        !write_reproducer(session, target, shrinking, error)) {
        return false;
    }
    puts(qc_member(shrinking->record, "name"));
    return true;
}

static int shrink_case(const qc_session *session, const qc_request *request) {
    static const char *const stale[] = {"repro.c", "repro", BUG_REPORT, "case.json"};
    for (size_t i = 0; i < QC_COUNT(stale); i++) {
        qc_folder_remove(session->options->out, stale[i]);
    }
    qc_error error;
    int code = QC_EXIT_COULD_NOT_RUN;
    for (size_t i = 0; i < session->target_count; i++) {
        const qc_target *target = &session->targets[i];
        qc_shrinking shrinking = {0};
        if (target->death) {
            shrinking.record = qc_one_case_try(session, target, "run", request, &error);
        } else if (!qc_shrink(session, target, request, &shrinking, &error)) {
            return qc_refuse(&error);
        }
        qc_one_case_print(target, shrinking.record);
        qc_status status = qc_record_status(shrinking.record);
        bool presented = qc_status_failed(status) && present(session, target, &shrinking, &error);
        json_decref(shrinking.record);
        if (qc_status_failed(status)) {
            return presented ? QC_EXIT_OK : qc_refuse(&error);
        }
        code = status == QC_STATUS_MISSING ? QC_EXIT_UNEXPECTED : code;
    }
    qc_note("%s does not fail here, so there is nothing to shrink", request->name);
    return code;
}

static int shrink(const qc_options *options) {
    return qc_one_case_run(options, shrink_case);
}

const qc_command_row qc_command_shrink = {
    .name = "shrink",
    .usage = "NAME [OPTIONS]",
    .summary = "find the smallest case that still fails, and write its reproducer",
    .details = "On the first device where the case gives a wrong result, crashes or hangs, reduces "
               "its shape, options and stages while the same sort of failure stays. Writes repro.c "
               "with its data and a text for a bug tracker, and prints the smallest name last. "
               "Exits 0 once that is done, and 2 if the case does not fail.",
    .groups = QC_GROUPS_DEVICES | QC_GROUP_CASE | QC_GROUP_OUT,
    .least_arguments = 1,
    .most_arguments = 1,
    .default_out = "qconform-shrink",
    .main = shrink,
};
