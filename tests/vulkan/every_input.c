/* every_input FOLDER: runs a job that passes values in every way that a job can, on the first
 * device and under the validation layer, and then writes its reproducer. Exits 1 if it is wrong. */
#include "gpu/repro/repro.h"
#include "gpu/vulkan/executor.h"

#include <string.h>

#define UNUSED __attribute__((unused))

extern const qc_module qc_test_modules[];

static const uint32_t inputs[192] = {[0] = 10, [64] = 20, [129] = 30};
static const uint32_t expected[] = {0xab, 0xcdef, 0x11223344, 77, 10, 20, 40, 30};
static uint32_t results[8];

static void enter(UNUSED void *user, UNUSED const char *phase) {
}

static void leave(UNUSED void *user) {
}

static qc_job make_job(void) {
    qc_job job = {.features = QC_FEATURE(INT8) | QC_FEATURE(INT16) | QC_FEATURE(INT64) |
                              QC_FEATURE(BUFFER_ADDRESS) | QC_FEATURE(SPIRV_1_4)};
    qc_job_buffer buffer = {.label = "inputs",
                            .bytes = sizeof inputs,
                            .memory = QC_MEMORY_HOST_VISIBLE,
                            .alias_of = -1,
                            .source = inputs};
    qc_job_add_buffer(&job, buffer);
    buffer.label = "results";
    buffer.bytes = sizeof results;
    buffer.source = buffer.destination = results;
    qc_job_add_buffer(&job, buffer);
    const qc_module *module = qc_module_find(qc_test_modules, "every_input");
    qc_job_pipeline pipeline = {.module = "made",
                                .glsl = module->glsl,
                                .constants = {0xab, 0xcdef, 0x44000000, 0x112233, 5},
                                .constant_count = 5,
                                .constant_bytes = {1, 2, 8},
                                .default_constants = QC_BIT(4),
                                .local_size = {1, 1, 1}};
    qc_job_set_code(&job, &pipeline, module->code, module->code_end - module->code);
    const qc_dispatch dispatch = {
        .pipeline = qc_job_add_pipeline(&job, pipeline),
        .bindings = {{.bytes = 4},
                     {.offset = 256, .bytes = 4, .extends_array = true},
                     {.resource = 1, .bytes = sizeof results}},
        .binding_count = 3,
        .push = {40},
        .push_count = 4,
        .addresses = {{.push_word = 2, .buffer = 0, .offset = 129 * sizeof *inputs}},
        .address_count = 1,
        .groups = {1, 1, 1}};
    qc_job_add_command(&job, (qc_command){.kind = QC_COMMAND_DISPATCH, .dispatch = dispatch});
    qc_job_add_command(&job,
                       (qc_command){.kind = QC_COMMAND_BARRIER,
                                    .barrier = {QC_ACCESS_SHADER_WRITE, QC_ACCESS_HOST_READ}});
    qc_job_add_command(&job, (qc_command){.kind = QC_COMMAND_SUBMIT});
    return job;
}

int main(UNUSED int argc, char **argv) {
    static qc_device device;
    const qc_observer observer = {.enter = enter, .leave = leave};
    qc_job job = make_job();
    qc_resources resources = {.device = &device, .job = &job};
    const qc_tensor tensor = {.type = QC_TYPE_I32, .n = 1, .c = 1, .h = 1, .w = 8, .data = results};
    const qc_expectation expectation = {
        .tensor = &tensor, .label = "results", .lowest = expected, .highest = expected};
    const qc_repro repro = {.name = "every input",
                            .job = &job,
                            .expectations = (const qc_expectation *[]){&expectation, NULL},
                            .physical = &device.physical};
    qc_error error = {"the results are wrong"};
    const bool ok = qc_device_open(&device, 0, true, &error) == QC_OK &&
                    qc_repro_write(&repro, argv[1], &error) &&
                    qc_execute(&resources, &observer, &error) == QC_OK &&
                    memcmp(results, expected, sizeof results) == 0;
    if (!ok) {
        puts(error.text);
    }
    qc_resources_free(&resources);
    qc_job_free(&job);
    qc_device_close(&device);
    return !ok;
}
