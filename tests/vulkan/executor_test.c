/* Hand-made jobs on lavapipe, under the validation layer. */
#include "gpu/vulkan/executor.h"
#include "shaders/modules.h"
#include "tests/unit.h"

#include <stdlib.h>
#include <string.h>

#define WORDS 64

extern const qc_module qc_test_modules[];

static qc_device device;
static uint32_t words[WORDS];
static char phases[256];
static int spans;

static void enter(__attribute__((unused)) void *user, const char *phase) {
    const size_t used = strlen(phases);
    (void)snprintf(phases + used, sizeof phases - used, "%s;", phase);
}

static void leave(__attribute__((unused)) void *user) {
}

static void device_span(__attribute__((unused)) void *user, const char *name, double start,
                        double seconds) {
    assert_string_equal(name, "add_word");
    assert_true(start >= 0 && seconds >= 0);
    spans++;
}

static const qc_observer observer = {
    .tracing = true, .enter = enter, .leave = leave, .device_span = device_span};

static void add_barrier(qc_job *job, uint32_t before, uint32_t after) {
    qc_job_add_command(job, (qc_command){.kind = QC_COMMAND_BARRIER, .barrier = {before, after}});
}

/* Adds factor * 1 and then factor * 10 to each word, which starts as its own index.
 * Unless `ordered`, a copy then reads a word with no barrier for it. */
static qc_job two_additions(uint32_t factor, bool ordered) {
    qc_job job = {0};
    for (uint32_t i = 0; i < WORDS; i++) {
        words[i] = i;
    }
    qc_job_add_buffer(&job, (qc_job_buffer){.label = "words",
                                            .bytes = sizeof words,
                                            .memory = QC_MEMORY_HOST_VISIBLE,
                                            .alias_of = -1,
                                            .source = words,
                                            .destination = words});
    const qc_module *module = qc_test_modules;
    qc_job_add_pipeline(&job, (qc_job_pipeline){.module = module->name,
                                                .code = module->code,
                                                .code_words = module->code_end - module->code,
                                                .constants = {WORDS, 1, 1, factor},
                                                .constant_count = 4});
    for (uint32_t addend = 1; addend <= 10; addend *= 10) {
        const qc_dispatch dispatch = {.bindings = {{.bytes = sizeof words}},
                                      .binding_count = 1,
                                      .push = {addend},
                                      .push_count = 1,
                                      .groups = {1, 1, 1}};
        qc_job_add_command(
            &job, (qc_command){.kind = QC_COMMAND_DISPATCH, .timed = true, .dispatch = dispatch});
        add_barrier(&job, QC_ACCESS_SHADER_WRITE, QC_ACCESS_SHADER_READ | QC_ACCESS_SHADER_WRITE);
    }
    if (!ordered) {
        const qc_copy last_to_first = {.from_offset = sizeof words - 4, .bytes = 4};
        qc_job_add_command(&job,
                           (qc_command){.kind = QC_COMMAND_COPY_BUFFER, .copy = last_to_first});
    }
    add_barrier(&job, QC_ACCESS_SHADER_WRITE, QC_ACCESS_HOST_READ);
    qc_job_add_command(&job, (qc_command){.kind = QC_COMMAND_SUBMIT});
    return job;
}

static qc_outcome run_once(qc_job job, qc_error *error) {
    qc_resources resources = {.device = &device, .job = &job};
    phases[0] = 0;
    spans = 0;
    const qc_outcome outcome = qc_execute(&resources, &observer, error);
    qc_resources_free(&resources);
    qc_job_free(&job);
    return outcome;
}

UNIT_TEST(a_job_runs_and_tells_its_phases) {
    qc_error error;
    assert_int_equal(run_once(two_additions(3, true), &error), QC_OK);
    assert_int_equal(words[WORDS - 1], WORDS - 1 + 33);
    assert_string_equal(phases, "pipelines;resize;copy inputs;execute;copy outputs;");
    assert_int_equal(spans, 2);
}

UNIT_TEST(pipelines_are_kept_by_their_constants) {
    qc_error error;
    qc_pipeline_cache_trim(&device.pipelines, 0);
    for (uint32_t run = 0; run < 6; run++) {
        assert_int_equal(run_once(two_additions(run % 3, true), &error), QC_OK);
        assert_int_equal(words[0], run % 3 * 11);
    }
    assert_int_equal(device.pipelines.count, 3);
}

UNIT_TEST(a_software_driver_keeps_few_pipelines) {
    qc_error error;
    for (uint32_t factor = 0; factor < 40; factor++) {
        assert_int_equal(run_once(two_additions(factor, true), &error), QC_OK);
    }
    assert_int_equal(device.pipelines.count, 32 + 1); /* and the last job's */
}

UNIT_TEST(a_missing_barrier_is_objected_to_every_time) {
    qc_error error;
    for (int run = 0; run < 12; run++) {
        assert_int_equal(run_once(two_additions(1, false), &error), QC_INVALID);
        assert_non_null(strstr(error.text, "SYNC-HAZARD"));
    }
    assert_int_equal(run_once(two_additions(1, true), &error), QC_OK);
}

UNIT_TEST(timing_repeats_the_timed_commands) {
    qc_error error;
    qc_job job = two_additions(1, true);
    qc_resources resources = {.device = &device, .job = &job};
    double seconds = -1;
    assert_int_equal(qc_execute(&resources, &observer, &error), QC_OK);
    assert_int_equal(qc_execute_timed(&resources, 4, &seconds, &error), QC_OK);
    assert_true(seconds >= 0);
    assert_int_equal(*(const uint32_t *)resources.buffers[0].placement.mapped, 5 * 11);
    qc_resources_free(&resources);
    qc_job_free(&job);
}

static int open_device(__attribute__((unused)) void **state) {
    const char *driver = getenv("QCONFORM_LAVAPIPE");
    if (driver) {
        setenv("VK_DRIVER_FILES", driver, 1);
        setenv("VK_ICD_FILENAMES", driver, 1);
    }
    qc_error error;
    if (qc_device_open(&device, 0, true, &error) != QC_OK) {
        print_error("%s\n", error.text);
        return 1;
    }
    return 0;
}

static int close_device(__attribute__((unused)) void **state) {
    qc_device_close(&device);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_job_runs_and_tells_its_phases),
        cmocka_unit_test(pipelines_are_kept_by_their_constants),
        cmocka_unit_test(a_software_driver_keeps_few_pipelines),
        cmocka_unit_test(a_missing_barrier_is_objected_to_every_time),
        cmocka_unit_test(timing_repeats_the_timed_commands),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
