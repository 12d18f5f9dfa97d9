#include "harness/commands/commands.h"
#include "harness/output/recognize.h"
#include "harness/session/case_json.h"
#include "harness/session/one_case.h"
#include "util/files.h"
#include "util/text.h"

static int exit_code(qc_status status) {
    if (status == QC_STATUS_SKIP) {
        return QC_EXIT_COULD_NOT_RUN;
    }
    return status == QC_STATUS_PASS ? QC_EXIT_OK : QC_EXIT_UNEXPECTED;
}

static int dump_case(const qc_session *session, const qc_request *request, qc_output *output) {
    const qc_target *target = &session->targets[0];
    if (session->target_count > 1) {
        qc_note("using the first of %zu devices; --driver and --device pick another",
                session->target_count);
    }
    qc_error error;
    for (const char *const *name = qc_dump_files; *name; name++) {
        if (!qc_output_check(output, *name, &error)) {
            return qc_refuse(&error);
        }
    }
    qc_record record = {0};
    const char *staging = qc_output_stage(output, &error);
    const bool tried = staging && qc_one_case_try(session, target, QC_ACTION_DUMP, request, staging,
                                                  &record, &error);
    /* The worker writes this file last. */
    const bool has_tensors = tried && qc_file_exists(staging, QC_CASE_FILE);
    if (tried && !has_tensors) {
        qc_folder_remove(staging);
    }
    const bool good = tried && qc_case_file_write(staging, session, target, &record, &error) &&
                      qc_output_commit(output, &error);
    if (good) {
        qc_one_case_print(target, &record);
        printf("Wrote %s to ", has_tensors ? "its tensors" : "only " QC_CASE_FILE);
        qc_text_print(stdout, session->options->out);
        putchar('\n');
    }
    const int code = good ? exit_code(record.status) : qc_refuse(&error);
    qc_record_free(&record);
    return code;
}

static int dump(const qc_options *options) {
    return qc_one_case_run(options, QC_OUTPUT_DUMP, dump_case);
}

const qc_command_row qc_command_dump = {
    .name = "dump",
    .usage = "NAME [OPTIONS]",
    .summary = "write one case's tensors, for NumPy",
    .details =
        "Runs one case on the first chosen device. Writes its inputs, the accepted range and "
        "the actual output as .npy files in NCHW order, the output's own bytes as "
        "output.bin, and its parameters and result as case.json. Exits 0 if it passes, 1 if "
        "it fails, and 2 if it is skipped. Edit the inputs, and --data runs them.",
    .groups = QC_GROUP_PROGRAM | QC_GROUPS_DEVICES | QC_GROUP_CASE | QC_GROUP_OUT,
    .least_arguments = 1,
    .most_arguments = 1,
    .default_out = "qconform-dump",
    .main = dump,
};
