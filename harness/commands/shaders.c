#include "gpu/builtin/builtin.h"
#include "harness/commands/commands.h"
#include "harness/output/output.h"
#include "util/text.h"

static int shaders(const qc_options *options) {
    qc_error error;
    uint32_t count = 0;
    qc_output *output = qc_output_open(options->out, QC_OUTPUT_SHADERS, &error);
    const char *staging = output ? qc_output_stage(output, &error) : NULL;
    const bool written = staging && qc_builtin_write_shaders(staging, &count, &error) &&
                         qc_output_commit(output, &error);
    qc_output_close(output);
    if (!written) {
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
