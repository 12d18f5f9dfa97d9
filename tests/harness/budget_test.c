#include "cases/random.h"
#include "harness/runner/budget.h"
#include "tests/unit.h"

#define SLOTS 8
#define MIB (UINT64_C(1) << 20)

static qc_budget budget_of(qc_slot_memory *slots, uint64_t host, uint64_t device) {
    return (qc_budget){host * MIB, device * MIB, 100 * MIB, slots, SLOTS, QC_NO_SLOT};
}

/* As the pool does. */
static bool reserve(qc_budget *budget, size_t slot, qc_demand demand) {
    size_t evicted = QC_NO_SLOT;
    qc_admission admission;
    while ((admission = qc_budget_ask(budget, slot, demand, &evicted)) == QC_ADMISSION_EVICT) {
        assert_false(budget->slots[evicted].reserved);
        assert_int_not_equal(budget->slots[evicted].resident_bytes, 0);
        budget->slots[evicted].resident_bytes = 0;
    }
    return admission == QC_ADMISSION_GRANTED;
}

UNIT_TEST(small_cases_wait_behind_a_large_one) {
    qc_slot_memory slots[SLOTS] = {0};
    qc_budget budget = budget_of(slots, 1000, 0);
    const qc_demand large = {.host_bytes = 800 * MIB};
    assert_true(reserve(&budget, 0, (qc_demand){0}));
    assert_false(reserve(&budget, 1, large));
    assert_false(reserve(&budget, 2, (qc_demand){0}));
    slots[0].resident_bytes = 100 * MIB;
    qc_budget_release(&budget, 0);
    assert_true(reserve(&budget, 1, large));
    assert_int_equal(slots[0].resident_bytes, 0);
}

UNIT_TEST(idle_workers_stay_where_there_is_room) {
    qc_slot_memory slots[SLOTS] = {{.resident_bytes = 100 * MIB}, {.resident_bytes = 100 * MIB}};
    qc_budget budget = budget_of(slots, 1000, 0);
    assert_true(reserve(&budget, 1, (qc_demand){.host_bytes = 700 * MIB}));
    assert_int_equal(slots[0].resident_bytes, 100 * MIB);
    qc_budget_release(&budget, 1);
    assert_true(reserve(&budget, 1, (qc_demand){.alone = true}));
    assert_int_equal(slots[0].resident_bytes, 0);
    assert_false(reserve(&budget, 0, (qc_demand){0}));
}

/* Workers grow, and cases come and go in any order. Even one that is too large gets its turn. */
UNIT_TEST(the_sums_stay_within_both_limits_and_nobody_starves) {
    qc_random random = {1};
    qc_slot_memory slots[SLOTS] = {0};
    qc_budget budget = budget_of(slots, 1500, 400);
    qc_demand wanted[SLOTS] = {0};
    size_t last_granted[SLOTS] = {0};
    size_t most_running = 0;
    for (size_t step = 1; step < 200000; step++) {
        const size_t slot = qc_random_bits(&random) % SLOTS;
        if (slots[slot].reserved) {
            qc_budget_release(&budget, slot);
            slots[slot].resident_bytes = slots[slot].resident_bytes > 100 * MIB
                                             ? slots[slot].resident_bytes + MIB
                                             : 101 * MIB;
            const uint64_t size = qc_random_bits(&random) % 20 ? 1 : qc_random_bits(&random) % 500;
            wanted[slot] = (qc_demand){3 * size * MIB, size * MIB, size == 77};
        } else if (reserve(&budget, slot, wanted[slot])) {
            last_granted[slot] = step;
            uint64_t host = 0;
            uint64_t device = 0;
            size_t running = 0;
            size_t alive = 0;
            for (const qc_slot_memory *each = slots; each < slots + SLOTS; each++) {
                host += each->resident_bytes + (each->reserved ? each->demand.host_bytes : 0);
                device += each->reserved ? each->demand.device_bytes : 0;
                running += each->reserved;
                alive += each->reserved || each->resident_bytes;
            }
            assert_true(alive == 1 || (host <= budget.host_bytes && device <= budget.device_bytes &&
                                       !wanted[slot].alone));
            most_running = running > most_running ? running : most_running;
        }
        assert_in_range(step - last_granted[slot], 0, 2000);
    }
    assert_int_equal(most_running, SLOTS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_cases_wait_behind_a_large_one),
        cmocka_unit_test(idle_workers_stay_where_there_is_room),
        cmocka_unit_test(the_sums_stay_within_both_limits_and_nobody_starves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
