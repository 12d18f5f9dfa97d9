/* What a worker of the selftest ran earlier does not hide a fault. It runs on lavapipe. */
#include "harness/os/context.h"
#include "harness/worker/service.h"
#include "tests/unit.h"

#include <stdlib.h>

static qc_status answer(void *worker, qc_task task) {
    qc_reply reply = qc_local_service.answer(worker, &task);
    const qc_status status = reply.record.status;
    /* The validation layer's objection would be a Fail without one. */
    assert_int_equal(reply.record.mismatch != NULL, status == QC_STATUS_FAIL);
    qc_reply_free(&reply);
    return status;
}

UNIT_TEST(an_image_does_not_keep_what_the_same_case_copied_into_it) {
    qc_activity activity = {0};
    void *worker = qc_local_service.begin(&activity);
    assert_int_equal(answer(worker, (qc_task){.action = QC_ACTION_OPEN, .validate = true}),
                     QC_STATUS_PASS);
    const qc_task clean = {.action = QC_ACTION_RUN, .name = "probe.load-sampled-image.n1000x64"};
    qc_task planted = clean;
    planted.fault = "lost-image-copy";
    for (int round = 0; round < 2; round++) {
        assert_int_equal(answer(worker, clean), QC_STATUS_PASS);
        assert_int_equal(answer(worker, planted), QC_STATUS_FAIL);
    }
    qc_local_service.end(worker);
    qc_context_allow_exit();
}

int main(void) {
    const char *driver = getenv("QCONFORM_LAVAPIPE_26");
    if (!driver) {
        return skip_program("QCONFORM_LAVAPIPE_26 names no driver; scripts/test.sh sets it");
    }
    setenv("VK_DRIVER_FILES", driver, 1);
    qc_context_prepare();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_does_not_keep_what_the_same_case_copied_into_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
