/* Whichever allocation fails, the built-in backend says QC_OUT_OF_MEMORY. It runs on lavapipe,
 * under the fault layer, and is linked so that its own calls of calloc and realloc come here. */
#include "gpu/builtin/builtin.h"
#include "tests/unit.h"

#include <stdlib.h>
#include <string.h>

#define UNUSED __attribute__((unused))
#define GUARD 256

/* The allocation that brings it to 0 fails. */
static long countdown;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap sets these names. */
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *old, size_t size);

void *__wrap_calloc(size_t count, size_t size) {
    return --countdown == 0 ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size) {
    return --countdown == 0 ? NULL : __real_realloc(old, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static const qc_backend *backend;
static uint64_t memory_bytes;

static void found(UNUSED void *user, const qc_device_info *device) {
    memory_bytes = device->memory_bytes;
}

static void enter(UNUSED void *user, UNUSED const char *phase) {
}

static void leave(UNUSED void *user) {
}

static void uses_features(UNUSED void *user, UNUSED const char *const *names) {
}

/* Prepack into an image, so that the job has every kind of resource. */
static qc_outcome run_problem(void *session, qc_message *message) {
    static char bytes[2][16 + 2 * GUARD];
    qc_tensor tensors[2];
    for (uint32_t i = 0; i < 2; i++) {
        tensors[i] = (qc_tensor){.index = i,
                                 .n = 4,
                                 .c = 4,
                                 .h = 1,
                                 .w = 1,
                                 .bytes = 16,
                                 .data = bytes[i] + GUARD,
                                 .guard_bytes = GUARD};
    }
    const qc_kernel *const *kernel = backend->catalogue->kernels;
    while ((*kernel)->op != QC_OP_PREPACK || strcmp((*kernel)->name, "image") != 0) {
        kernel++;
    }
    const qc_stage stage = {.kernel = *kernel, .input = &tensors[0], .output = &tensors[1]};
    const qc_problem problem = {.tensors = (const qc_tensor *[]){&tensors[0], &tensors[1]},
                                .tensor_count = 2,
                                .stages = (const qc_stage *[]){&stage},
                                .stage_count = 1};
    void *prepared = NULL;
    double seconds = 0;
    qc_outcome outcome = backend->prepare(session, &problem, &prepared, message);
    if (outcome == QC_OK) {
        outcome = backend->execute(prepared, message);
        outcome = outcome == QC_OK ? backend->time(prepared, 1, &seconds, message) : outcome;
        backend->release(prepared);
    }
    return outcome;
}

static qc_outcome open_and_run(qc_message *message) {
    const qc_observer observer = {.enter = enter, .leave = leave, .uses_features = uses_features};
    const qc_open_parameters parameters = {.observer = &observer};
    void *session = NULL;
    qc_outcome outcome = backend->open(&parameters, found, NULL, &session, message);
    if (outcome == QC_OK) {
        outcome = run_problem(session, message);
        backend->close(session);
    }
    return outcome;
}

UNIT_TEST(each_allocation_of_ours_may_fail) {
    qc_message message;
    long failing = 0;
    do {
        countdown = ++failing;
        const qc_outcome outcome = open_and_run(&message);
        assert_int_equal(outcome, countdown <= 0 ? QC_OUT_OF_MEMORY : QC_OK);
    } while (countdown <= 0);
    assert_true(failing > 30);
    countdown = 1;
    assert_int_equal(backend->list_devices(found, NULL, &message), QC_OUT_OF_MEMORY);
}

UNIT_TEST(each_call_of_the_driver_may_run_out) {
    char calls[] = "vkEnumerateDeviceExtensionProperties vkCreateDevice vkCreateCommandPool "
                   "vkAllocateCommandBuffers vkCreateFence vkCreateSampler "
                   "vkCreateDescriptorSetLayout vkCreatePipelineLayout vkCreateShaderModule "
                   "vkCreateComputePipelines vkCreateDescriptorPool vkCreateBuffer "
                   "vkAllocateMemory vkMapMemory vkBindBufferMemory vkCreateImage "
                   "vkBindImageMemory vkCreateImageView vkAllocateDescriptorSets "
                   "vkBeginCommandBuffer vkEndCommandBuffer vkQueueSubmit vkCreateQueryPool";
    char *rest = calls;
    for (const char *call; (call = strsep(&rest, " "));) {
        qc_message message = {""};
        setenv("IMITATE_NO_MEMORY_IN", call, 1);
        if (open_and_run(&message) != QC_OUT_OF_MEMORY) {
            fail_msg("%s: %s", call, message.text);
        }
        assert_non_null(strstr(message.text, "VK_ERROR_OUT_OF_HOST_MEMORY"));
    }
    unsetenv("IMITATE_NO_MEMORY_IN");
}

UNIT_TEST(the_memory_is_the_budget_or_else_the_heap) {
    qc_message message;
    setenv("IMITATE_HEAP", "1000000000", 1);
    assert_int_equal(open_and_run(&message), QC_OK);
    assert_int_equal(memory_bytes, 500000000);
    setenv("IMITATE_NO_EXTENSIONS", "1", 1);
    assert_int_equal(backend->list_devices(found, NULL, &message), QC_OK);
    assert_int_equal(memory_bytes, 1000000000);
}

int main(void) {
    const char *driver = getenv("QCONFORM_LAVAPIPE_26");
    if (!driver) {
        return skip_program("QCONFORM_LAVAPIPE_26 names no driver; scripts/test.sh sets it");
    }
    setenv("VK_DRIVER_FILES", driver, 1);
    backend = qc_builtin_backend();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_of_ours_may_fail),
        cmocka_unit_test(each_call_of_the_driver_may_run_out),
        cmocka_unit_test(the_memory_is_the_budget_or_else_the_heap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
