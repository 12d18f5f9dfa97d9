#include "harness/os/signals.h"

#include "util/clock.h"

#include <signal.h>
#include <stddef.h>

/* `timeout` sends its signal twice, to the program and to its group. No person is that quick. */
#define SECOND_PRESS_SECONDS 0.5

static volatile sig_atomic_t received;

static void note_signal(int number) {
    static double first_at;
    if (!received) {
        first_at = qc_now();
        received = number;
    } else if (number == SIGINT && qc_now() - first_at > SECOND_PRESS_SECONDS) {
        (void)signal(SIGINT, SIG_DFL);
        (void)raise(SIGINT);
    }
}

/* Not SIG_IGN, which workers would inherit. */
static void do_nothing(int number) {
    (void)number;
}

void qc_signals_prepare(void) {
    (void)signal(SIGXFSZ, SIG_IGN);
}

void qc_interrupt_catch(void) {
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    struct sigaction hangup;
    sigfillset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGXCPU, &action, NULL);
    /* Under nohup it is ignored, and stays so. */
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) {
        sigaction(SIGHUP, &action, NULL);
    }
    action.sa_handler = do_nothing;
    sigaction(SIGPIPE, &action, NULL);
}

const char *qc_interruption(void) {
    if (received == SIGXCPU) {
        return "the run reached its limit of processor time (ulimit -t)";
    }
    return received ? "the run was interrupted" : NULL;
}
