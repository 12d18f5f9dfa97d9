/* OpenBLAS starts a thread for each core as it loads, before main, and each reserves a large
 * buffer. Under a limit on address space they try for ever, and the program never exits. We use
 * one thread anyway, so it is shown one core while it loads. Its environment variable would do the
 * same, but cannot be set this early, and would reach the backends. */
#include "harness/os/blas_threads.h"

#include <sched.h>
#include <stdbool.h>

static cpu_set_t allowed;
static bool narrowed;

static void show_one_core(void) {
    cpu_set_t one;
    int core = sched_getcpu();
    if (core >= 0 && core < CPU_SETSIZE && sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        CPU_ZERO(&one);
        CPU_SET(core, &one);
        narrowed = sched_setaffinity(0, sizeof one, &one) == 0;
    }
}

/* The dynamic loader calls these before any library's constructor. */
__attribute__((used, section(".preinit_array"))) static void (*const first)(void) = show_one_core;

void qc_blas_threads_prepare(void) {
    if (narrowed) {
        sched_setaffinity(0, sizeof allowed, &allowed);
    }
}
