#include "gpu/repro/contents.h"

#include <ctype.h>
#include <string.h>

void qc_print_c_string(FILE *out, const char *text) {
    QC_PRINT("\"");
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        QC_PRINT(*at < ' ' || *at > '~' || strchr("\"\\?", *at) ? "\\%03o" : "%c", *at);
    }
    QC_PRINT("\"");
}

const char *qc_format_name(qc_texel_format format) {
    static const char *const names[] = {[QC_FORMAT_RGBA32I] = "R32G32B32A32_SINT",
                                        [QC_FORMAT_RGBA16F] = "R16G16B16A16_SFLOAT",
                                        [QC_FORMAT_RGBA32F] = "R32G32B32A32_SFLOAT"};
    return names[format];
}

const qc_dispatch *qc_first_dispatch_of(const qc_job *job, uint32_t pipeline) {
    for (uint32_t i = 0; i < job->command_count; i++) {
        const qc_command *command = &job->commands[i];
        if (command->kind == QC_COMMAND_DISPATCH && command->dispatch.pipeline == pipeline) {
            return &command->dispatch;
        }
    }
    return NULL;
}

uint32_t qc_pipeline_spirv_minor(const qc_job_pipeline *pipeline) {
    return pipeline->code[1] >> 8 & 0xff;
}

static bool same_code(const qc_job_pipeline *a, const qc_job_pipeline *b) {
    return a->code_words == b->code_words && memcmp(a->code, b->code, 4 * a->code_words) == 0;
}

qc_file_stem qc_module_stem(const qc_job *job, uint32_t pipeline) {
    const qc_job_pipeline *own = &job->pipelines[pipeline];
    const qc_job_pipeline *namesake = job->pipelines;
    while (strcmp(namesake->module, own->module) != 0) {
        namesake++;
    }
    qc_file_stem stem;
    if (same_code(namesake, own)) {
        (void)snprintf(stem.text, sizeof stem.text, "%s", own->module);
    } else {
        (void)snprintf(stem.text, sizeof stem.text, "%s-%u", own->module, pipeline);
    }
    return stem;
}

bool qc_is_first_with_its_stem(const qc_job *job, uint32_t pipeline) {
    const qc_file_stem stem = qc_module_stem(job, pipeline);
    uint32_t first = 0;
    while (strcmp(qc_module_stem(job, first).text, stem.text) != 0) {
        first++;
    }
    return first == pipeline;
}

static qc_file_stem identifier(const char *label, const char *kind, uint32_t number) {
    qc_file_stem name;
    (void)snprintf(name.text, sizeof name.text, "%.80s_%s%u", label, kind, number);
    for (char *at = name.text; *at; at++) {
        *at = isalnum((unsigned char)*at) ? *at : (char)'_';
    }
    return name;
}

qc_file_stem qc_buffer_name(const qc_job *job, uint32_t buffer) {
    return identifier(job->buffers[buffer].label, "", buffer);
}

qc_file_stem qc_image_name(const qc_job *job, uint32_t image) {
    return identifier(job->images[image].label, "image_", image);
}

static qc_file_stem data_stem(uint32_t buffer, const char *what) {
    qc_file_stem stem;
    (void)snprintf(stem.text, sizeof stem.text, "buffer%u-%s", buffer, what);
    return stem;
}

qc_file_stem qc_buffer_stem(uint32_t buffer) {
    return data_stem(buffer, "start");
}

bool qc_repro_check_of(const qc_job *job, const qc_expectation *expectation,
                       qc_repro_check *check) {
    const char *start = (const char *)expectation->tensor->data - expectation->tensor->guard_bytes;
    for (uint32_t i = 0; i < job->buffer_count; i++) {
        const qc_job_buffer *buffer = &job->buffers[i];
        if (buffer->destination == start) {
            const bool unchanged =
                buffer->source && memcmp(buffer->source, expectation->lowest, buffer->bytes) == 0;
            const bool exact =
                memcmp(expectation->lowest, expectation->highest, buffer->bytes) == 0;
            check->buffer = i;
            check->lowest = unchanged ? qc_buffer_stem(i) : data_stem(i, exact ? "end" : "lowest");
            check->highest = exact ? check->lowest : data_stem(i, "highest");
            check->gaps = data_stem(i, "gaps");
            return true;
        }
    }
    return false;
}
