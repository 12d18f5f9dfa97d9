/* Deals faults out to workers. */
#include "harness/os/signals.h"
#include "harness/selftest/selftest.h"
#include "util/memory.h"

#include <stdlib.h>

typedef struct fault_schedule {
    qc_selftest *test;
    qc_fault_list list;
    qc_fault_test *method;
    qc_detection_sink *sink;
    void *user;
    qc_detection *detections;
    bool *done;
    size_t dealt, told;
} fault_schedule;

static bool test_fault(fault_schedule *self, qc_pool *pool, size_t index, qc_error *error) {
    const qc_fault **faults = self->list.faults;
    self->done[index] =
        self->method(self->test, pool, faults[index], &self->detections[index], error);
    for (; self->told < self->list.count && self->done[self->told]; self->told++) {
        self->sink(self->user, faults[self->told], &self->detections[self->told]);
    }
    return self->done[index];
}

/* A part that cannot finish a fault takes no other: the device may have room for fewer workers. */
static void work(qc_pool *part, void *user) {
    fault_schedule *self = user;
    qc_error ignored;
    for (bool good = true; good && self->dealt < self->list.count;) {
        good = test_fault(self, part, self->dealt++, &ignored);
    }
}

bool qc_selftest_each(qc_selftest *test, qc_fault_list list, qc_fault_test *method,
                      qc_detection_sink *sink, void *user, qc_error *error) {
    fault_schedule self = {.test = test,
                           .list = list,
                           .method = method,
                           .sink = sink,
                           .user = user,
                           .detections = qc_allocate(list.count, sizeof(qc_detection)),
                           .done = qc_allocate(list.count, sizeof(bool))};
    qc_pool *pool = qc_session_pool(test->session, test->target, qc_session_jobs(test->session));
    if (list.count > 1 && qc_pool_slots(pool) > 1) {
        qc_pool_divide(pool, work, &self);
    }
    /* A single fault has all the workers, and so has one that a part left. */
    bool good = !qc_interruption() || qc_error_set(error, "%s", qc_interruption());
    while (good && self.told < list.count) {
        good = test_fault(&self, pool, self.told, error);
    }
    qc_pool_free(pool);
    free(self.detections);
    free(self.done);
    return good;
}
