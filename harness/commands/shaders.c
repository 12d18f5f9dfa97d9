#include "gpu/builtin/builtin.h"
#include "harness/base/folder.h"
#include "harness/commands/commands.h"

static int shaders(const qc_options *options) {
    qc_error error;
    uint32_t count = 0;
    if (!qc_folder_claim(options->out, &error)) {
        return qc_refuse(&error);
    }
    if (!qc_builtin_write_shaders(options->out, &count, &error)) {
        return qc_refuse(&error);
    }
    printf("Wrote %u modules to ", count);
    qc_text_print(stdout, options->out);
    putchar('\n');
    return QC_EXIT_OK;
}

const qc_command_row qc_command_shaders = {
    .name = "shaders",
    .usage = "[--out DIR]",
    .summary = "write the built-in SPIR-V, as a start for --shader-dir",
    .details = "Writes NAME.spv and its source NAME.comp for every built-in module. Replace a "
               "module there, and pass the folder to --shader-dir.",
    .groups = QC_GROUP_OUT,
    .default_out = "qconform-shaders",
    .main = shaders,
};
