#include "gpu/repro/repro.h"

#include "gpu/repro/amber.h"
#include "gpu/repro/files.h"
#include "gpu/repro/source.h"
#include "util/memory.h"

#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* A text file, put together in memory. */
typedef struct text {
    FILE *out;
    char *bytes;
    size_t length;
} text;

static void text_begin(text *made) {
    made->out = qc_allocated(open_memstream(&made->bytes, &made->length));
}

static bool text_end(text *made, bool keep, const char *folder, const char *name, qc_error *error) {
    const bool whole = !ferror(made->out);
    qc_allocated(fclose(made->out) == 0 && whole ? made->bytes : NULL);
    const bool ok = keep && qc_files_write(folder, name, "", made->bytes, made->length, error);
    free(made->bytes);
    return ok;
}

static bool write_data(const qc_repro *repro, const char *folder, qc_error *error) {
    const qc_job *job = repro->job;
    bool ok = true;
    for (uint32_t i = 0; ok && i < job->buffer_count; i++) {
        const qc_job_buffer *buffer = &job->buffers[i];
        ok = !buffer->source || qc_files_write(folder, qc_buffer_stem(i).text, ".bin",
                                               buffer->source, buffer->bytes, error);
    }
    for (const qc_expectation *const *entry = repro->expectations; ok && *entry; entry++) {
        qc_repro_check check;
        if (qc_repro_check_of(job, *entry, &check)) {
            const size_t bytes = job->buffers[check.buffer].bytes;
            ok =
                qc_files_write(folder, check.lowest.text, ".bin", (*entry)->lowest, bytes, error) &&
                qc_files_write(folder, check.highest.text, ".bin", (*entry)->highest, bytes,
                               error) &&
                (!(*entry)->gap_count ||
                 qc_files_write(folder, check.gaps.text, ".bin", (*entry)->gaps,
                                (*entry)->gap_count * sizeof(qc_gap), error));
        }
    }
    return ok;
}

/* False where spirv-dis is not installed. */
static bool disassemble(const char *folder, const char *stem) {
    const char *prefix = folder[0] == '-' ? "./" : "";
    char from[PATH_MAX];
    char to[PATH_MAX];
    (void)snprintf(from, sizeof from, "%s%s/%s.spv", prefix, folder, stem);
    (void)snprintf(to, sizeof to, "%s%s/%s.spvasm", prefix, folder, stem);
    unlink(to);
    char *const arguments[] = {"spirv-dis", "-o", to, from, NULL};
    pid_t child = 0;
    int status = 0;
    return posix_spawnp(&child, arguments[0], NULL, NULL, arguments, environ) == 0 &&
           waitpid(child, &status, 0) == child && status == 0;
}

/* A planted fault stands for a driver's, so its module keeps the GLSL that it was made from. */
static const char *glsl_of(const qc_repro *repro, const qc_job_pipeline *pipeline) {
    if (pipeline->glsl) {
        return pipeline->glsl;
    }
    for (int table = 0; table < 2; table++) {
        const qc_module *module = qc_module_find(repro->modules[table], pipeline->module);
        if (module && (module->code == pipeline->code || repro->caveat)) {
            return module->glsl;
        }
    }
    return NULL;
}

/* Lists each module in the bug report too. */
static bool write_modules(const qc_repro *repro, const char *folder, FILE *report,
                          qc_error *error) {
    bool all_disassembled = true;
    for (uint32_t i = 0; i < repro->job->pipeline_count; i++) {
        const qc_job_pipeline *pipeline = &repro->job->pipelines[i];
        const qc_file_stem stem = qc_module_stem(repro->job, i);
        const qc_module module = {stem.text, pipeline->code, pipeline->code + pipeline->code_words,
                                  glsl_of(repro, pipeline)};
        if (!qc_is_first_with_its_stem(repro->job, i)) {
            continue;
        }
        if (!qc_files_write_module(folder, &module, error)) {
            return false;
        }
        const bool disassembled = disassemble(folder, stem.text);
        all_disassembled &= disassembled;
        (void)fprintf(report, "    %s.spv%s%s\n", stem.text,
                      disassembled ? ", disassembled in .spvasm" : "",
                      module.glsl ? ", its GLSL in .comp" : " (not compiled from GLSL of ours)");
    }
    if (!all_disassembled) {
        (void)fputs("\nFor the disassembly, install spirv-dis (Debian: spirv-tools) and run it on "
                    "each .spv file.\n",
                    report);
    }
    return true;
}

static void print_features(FILE *out, qc_features features) {
    QC_PRINT("%s", features ? "" : "none");
    for (int feature = 0; feature < QC_FEATURE_COUNT; feature++) {
        if (features & QC_FEATURE_BIT(feature)) {
            QC_PRINT("%s%s", qc_feature_name(feature), features >> feature > 1 ? ", " : "");
        }
    }
}

static bool write_amber(const qc_repro *repro, const char *folder, FILE *report, qc_error *error) {
    text script;
    text_begin(&script);
    const bool is_expressed = qc_print_amber(script.out, report, repro, folder);
    return text_end(&script, is_expressed, folder, QC_AMBER_FILE, error) || !is_expressed;
}

static void begin_report(FILE *out, const qc_repro *repro) {
    const qc_device_info device = qc_physical_info(repro->physical);
    (void)fprintf(out, "Vulkan compute reproducer for %s\n\n", repro->name);
    if (repro->caveat) {
        (void)fprintf(out, "NOT A DRIVER'S FAULT: %s\n\n", repro->caveat);
    }
    (void)fprintf(out, "Device:   %s (vendor 0x%04x, device 0x%04x)\n", device.name,
                  device.vendor_id, device.device_id);
    (void)fprintf(out, "Driver:   %s %s (%s), Vulkan %s\n",
                  device.driver_name ? device.driver_name : "unnamed", device.driver_version,
                  device.driver_info ? device.driver_info : "no details", device.api_version);
    (void)fputs("Features: ", out);
    print_features(out, repro->job->features);
    (void)fputs(
        "\nFound by: qconform " QC_VERSION "\n\n"
        "To reproduce, with a C compiler and the Vulkan loader and headers:\n\n"
        "    cc repro.c -o repro -lvulkan && ./repro\n\n"
        "Expected: \"NO FAULT\" and exit code 0: every result is one that Vulkan allows.\n"
        "Actual: \"FAULT\" and exit code 1. The program prints the first wrong elements with\n"
        "their expected and actual values, or how the driver crashed or hung.\n\n"
        "The buffers, specialization constants, push constants, dispatches and barriers are in\n"
        "the function job() at the end of repro.c. The shaders are:\n\n",
        out);
}

bool qc_repro_write(const qc_repro *repro, const char *folder, qc_error *error) {
    text report;
    text_begin(&report);
    begin_report(report.out, repro);
    bool ok = write_data(repro, folder, error) && write_modules(repro, folder, report.out, error) &&
              write_amber(repro, folder, report.out, error);
    ok = text_end(&report, ok, folder, "bug-report.txt", error);

    text source;
    text_begin(&source);
    qc_print_source(source.out, repro);
    return text_end(&source, ok, folder, "repro.c", error);
}
