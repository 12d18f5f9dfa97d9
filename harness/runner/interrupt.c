#include "harness/runner/interrupt.h"

#include <signal.h>
#include <stddef.h>

static volatile sig_atomic_t interrupted;

static void take_note(int number) {
    (void)number;
    interrupted = 1;
}

void qc_interrupt_catch(void) {
    struct sigaction action = {.sa_handler = take_note, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool qc_interrupted(void) {
    return interrupted != 0;
}
