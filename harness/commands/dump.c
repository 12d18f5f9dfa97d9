#include "harness/base/folder.h"
#include "harness/commands/commands.h"
#include "harness/session/one_case.h"

/* Not every case has them all, and another case's must not pass for this one's. */
static const char *const files[] = {
    "case.json", "input.npy",       "input_b.npy",     "weights.npy", "weight_scales.npy",
    "bias.npy",  "expected_lo.npy", "expected_hi.npy", "actual.npy",  "output.bin",
};

static int dump_case(const qc_session *session, const qc_request *request) {
    const char *folder = session->options->out;
    const qc_target *target = &session->targets[0];
    if (session->target_count > 1) {
        qc_note("using the first of %zu devices; --driver and --device pick another",
                session->target_count);
    }
    for (size_t i = 0; i < QC_COUNT(files); i++) {
        qc_folder_remove(folder, files[i]);
    }
    qc_error error;
    json_t *record = qc_one_case_try(session, target, "dump", request, &error);
    if (!record || !qc_one_case_save(session, target, record, &error)) {
        json_decref(record);
        return qc_refuse(&error);
    }
    qc_one_case_print(target, record);
    printf("Wrote %s to ",
           json_object_get(record, "parameters") ? "its tensors" : "only case.json");
    qc_text_print(stdout, folder);
    putchar('\n');
    qc_status status = qc_record_status(record);
    json_decref(record);
    if (status == QC_STATUS_SKIP) {
        return QC_EXIT_COULD_NOT_RUN;
    }
    return status == QC_STATUS_PASS ? QC_EXIT_OK : QC_EXIT_UNEXPECTED;
}

static int dump(const qc_options *options) {
    return qc_one_case_run(options, dump_case);
}

const qc_command_row qc_command_dump = {
    .name = "dump",
    .usage = "NAME [OPTIONS]",
    .summary = "write one case's tensors, for NumPy",
    .details =
        "Runs one case on the first chosen device. Writes its inputs, the accepted range and "
        "the actual output as .npy files in NCHW order, the output's own bytes as "
        "output.bin, and its parameters and result as case.json. Exits 0 if it passes, 1 if "
        "it fails, and 2 if it is skipped.",
    .groups = QC_GROUPS_DEVICES | QC_GROUP_CASE | QC_GROUP_OUT,
    .least_arguments = 1,
    .most_arguments = 1,
    .default_out = "qconform-dump",
    .main = dump,
};
