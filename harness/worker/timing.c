#include "harness/worker/timing.h"

#include "util/clock.h"
#include "util/memory.h"

#include <math.h>
#include <stdlib.h>

#define RUNS 20
#define LEAST_SAMPLES 5
#define MOST_SAMPLES 31
#define BUDGET_SECONDS 0.4
#define WARM_UP_SECONDS 0.02
/* A GPU lowers its clocks while the host works out references, and raises them only after some
 * tenths of a second at full load. They then stay up for a few seconds. */
#define RAISE_SECONDS 0.35
#define RAISED_FOR_SECONDS 1.5
#define BATCH_SECONDS 0.01
#define MOST_BATCH_RUNS 2000

static bool warm_up(qc_trial *trial, bool adapt, uint32_t *runs) {
    double start = qc_now();
    double seconds = 0;
    if (!qc_trial_time(trial, 1, &seconds)) {
        return false;
    }
    *runs = RUNS;
    if (adapt && seconds * RUNS * LEAST_SAMPLES > BUDGET_SECONDS) {
        *runs = (uint32_t)ceil(BUDGET_SECONDS / LEAST_SAMPLES / seconds);
    }
    static double raised_until; /* a worker has one device */
    bool raising = start >= raised_until;
    uint32_t batch = (uint32_t)fmin(ceil(BATCH_SECONDS / fabs(seconds)), MOST_BATCH_RUNS);
    bool good = true;
    while (good && qc_now() - start < (raising ? RAISE_SECONDS : WARM_UP_SECONDS)) {
        good = qc_trial_time(trial, batch, &seconds);
    }
    if (raising) {
        raised_until = qc_now() + RAISED_FOR_SECONDS;
    }
    return good;
}

bool qc_timing_measure(qc_trial *trial, const qc_spec *spec, size_t samples, qc_timing *timing) {
    uint32_t runs = 0;
    bool good = warm_up(trial, samples == 0, &runs);
    size_t least = samples ? samples : LEAST_SAMPLES;
    size_t most = samples ? samples : MOST_SAMPLES;
    double *seconds = qc_allocate(most, sizeof *seconds);
    double deadline = qc_now() + BUDGET_SECONDS;
    size_t taken = 0;
    while (good && taken < most && (taken < least || qc_now() < deadline)) {
        good = qc_trial_time(trial, runs, &seconds[taken++]);
    }
    const qc_cost cost = qc_spec_cost(spec);
    timing->runs = runs;
    timing->multiply_adds = cost.multiply_adds;
    timing->bytes = cost.bytes;
    if (good) {
        qc_timing_summarize(timing, seconds, taken);
    }
    free(seconds);
    return good;
}
