#include "gpu/repro/contents.h"

#include <string.h>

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
