#include "harness/commands/commands.h"
#include "harness/selection/selection.h"
#include "harness/session/session.h"

#include <inttypes.h>

static int list(const qc_options *options) {
    qc_session session = {0};
    qc_selection selection = {0};
    qc_error error;
    bool good = qc_session_begin(&session, options, &error) &&
                qc_select(options, session.catalogue, NULL, QC_SUITE_VERSION, &selection, &error) &&
                qc_session_end_generating(&session, &error);
    if (good && options->hash) {
        printf("%016" PRIx64 "\n", selection.whole.hash);
    }
    for (size_t i = 0; good && !options->hash && i < selection.count; i++) {
        puts(selection.requests[i].name);
    }
    qc_selection_free(&selection);
    qc_session_end(&session);
    return good ? QC_EXIT_OK : qc_refuse(&error);
}

const qc_command_row qc_command_list = {
    .name = "list",
    .usage = "[NAME | GLOB]... [OPTIONS]",
    .summary = "print the names of the selected cases",
    .details =
        "Prints canonical case names, one a line, and loads no driver. It takes all the cases "
        "that names, --suite, --caselist, --shapes, --data and --program give, or else the suite "
        "standard. Globs then filter the cases, and --shard comes last.",
    .groups = QC_GROUP_SELECTION | QC_GROUP_PROGRAM | QC_GROUP_BACKEND | QC_GROUP_HASH,
    .most_arguments = SIZE_MAX,
    .main = list,
};
