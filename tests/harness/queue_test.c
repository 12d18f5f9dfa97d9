#include "cases/random.h"
#include "harness/runner/queue.h"
#include "tests/unit.h"

#define COUNT 200

static qc_request requests[COUNT];

static void make_requests(uint64_t pipelines, float seconds) {
    for (size_t i = 0; i < COUNT; i++) {
        requests[i] = (qc_request){
            .name = "", .pipeline = i % pipelines, .seconds = seconds, .pipeline_seconds = 1};
    }
}

UNIT_TEST(each_request_comes_once_whatever_the_slots_do) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        qc_random random = {seed};
        make_requests(1 + seed % 23, seed % 2 ? 1.0F : 0.001F);
        qc_queue *queue = qc_queue_new(requests, COUNT, 4, seed % 5 == 0);
        int taken[COUNT] = {0};
        for (int step = 0, left = COUNT; left > 0; step++) {
            assert_true(step < 100 * COUNT);
            size_t slot = (size_t)qc_random_between(&random, 0, 3);
            size_t request = qc_queue_take(queue, slot, step * 0.01);
            if (request != QC_NO_REQUEST && qc_random_one_in(&random, 10)) {
                qc_queue_leave(queue, slot, true);
            } else if (request != QC_NO_REQUEST) {
                assert_int_equal(taken[request]++, 0);
                left--;
            }
            if (qc_random_one_in(&random, 10)) {
                qc_queue_switch_pipeline(queue, slot);
            }
        }
        for (size_t slot = 0; slot < 4; slot++) {
            assert_int_equal(qc_queue_take(queue, slot, 1e9), QC_NO_REQUEST);
        }
        qc_queue_free(queue);
    }
}

UNIT_TEST(the_costliest_pipeline_goes_first) {
    make_requests(10, 0.001F);
    requests[7].seconds = 5;
    qc_queue *queue = qc_queue_new(requests, COUNT, 1, false);
    for (size_t i = 0; i < COUNT / 10; i++) {
        assert_int_equal(requests[qc_queue_take(queue, 0, 0)].pipeline, 7);
    }
    qc_queue_free(queue);
}

static bool second_slot_gets_work(float seconds, double now) {
    make_requests(1, seconds);
    qc_queue *queue = qc_queue_new(requests, COUNT, 2, false);
    qc_queue_take(queue, 0, 0);
    bool shared = qc_queue_take(queue, 1, now) != QC_NO_REQUEST;
    qc_queue_free(queue);
    return shared;
}

UNIT_TEST(a_tail_is_shared_only_if_it_is_long_or_slow) {
    assert_false(second_slot_gets_work(0.001F, 0));
    assert_true(second_slot_gets_work(0.1F, 0));
    assert_true(second_slot_gets_work(0.001F, 10));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_request_comes_once_whatever_the_slots_do),
        cmocka_unit_test(the_costliest_pipeline_goes_first),
        cmocka_unit_test(a_tail_is_shared_only_if_it_is_long_or_slow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
