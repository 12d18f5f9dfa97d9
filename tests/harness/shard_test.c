#include "cases/random.h"
#include "harness/selection/shard.h"
#include "tests/unit.h"

#include <math.h>
#include <stdlib.h>

#define COUNT 3000
#define PIPELINES 100
#define SHARDS 7

static qc_request requests[COUNT];

static void make_requests(uint64_t seed, uint64_t pipelines) {
    qc_random random = {seed};
    for (size_t i = 0; i < COUNT; i++) {
        requests[i] = (qc_request){.name = "",
                                   .pipeline = i % pipelines,
                                   .seconds = (float)qc_random_between(&random, 1, 100) / 1000,
                                   .pipeline_seconds = 0.4F};
    }
}

static double heaviest_over_mean(const uint32_t *assigned) {
    double loads[SHARDS] = {0};
    double total = 0;
    double heaviest = 0;
    for (size_t i = 0; i < COUNT; i++) {
        assert_in_range(assigned[i], 0, SHARDS - 1);
        loads[assigned[i]] += requests[i].seconds;
        total += requests[i].seconds;
        heaviest = fmax(heaviest, loads[assigned[i]]);
    }
    return heaviest / (total / SHARDS);
}

UNIT_TEST(pipelines_stay_whole_and_shards_are_level) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        make_requests(seed, PIPELINES);
        uint32_t *assigned = qc_shards_assign(requests, COUNT, SHARDS);
        for (size_t i = PIPELINES; i < COUNT; i++) {
            assert_int_equal(assigned[i], assigned[i - PIPELINES]);
        }
        assert_true(heaviest_over_mean(assigned) < 1.1);
        free(assigned);
    }
}

UNIT_TEST(a_pipeline_larger_than_a_share_is_split) {
    make_requests(0, 1);
    uint32_t *assigned = qc_shards_assign(requests, COUNT, SHARDS);
    assert_true(heaviest_over_mean(assigned) < 1.2);
    free(assigned);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pipelines_stay_whole_and_shards_are_level),
        cmocka_unit_test(a_pipeline_larger_than_a_share_is_split),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
