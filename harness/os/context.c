#include "harness/os/context.h"

#include "util/text.h"

#include <fenv.h>
#include <limits.h>
#include <locale.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct context {
    fenv_t floats;
    locale_t locale;
    mode_t mask;
    char directory[PATH_MAX];
} context;

static context ours, backends;
static pid_t owner;
static bool exit_forbidden;

static void switch_context(context *from, const context *to) {
    fegetenv(&from->floats);
    fesetenv(&to->floats);
    from->locale = uselocale(to->locale);
    from->mask = umask(to->mask);
    if (!getcwd(from->directory, sizeof from->directory)) {
        from->directory[0] = '\0';
    }
    if (to->directory[0] && strcmp(from->directory, to->directory) != 0 &&
        chdir(to->directory) != 0) {
        qc_note("the working directory %s is gone", to->directory);
    }
}

void qc_context_prepare(void) {
    owner = getpid();
    /* A preloaded library that was built with -ffast-math has already set flush-to-zero. */
    fesetenv(FE_DFL_ENV);
    fegetenv(&ours.floats);
    ours.locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    ours.mask = umask(0);
    umask(ours.mask);
    /* The backend starts from what the program was given. */
    qc_context_from_backend();
}

void qc_context_to_backend(void) {
    switch_context(&ours, &backends);
}

void qc_context_from_backend(void) {
    if (getpid() != owner) {
        _exit(EXIT_SUCCESS);
    }
    switch_context(&backends, &ours);
}

static void report_exit(void) {
    if (exit_forbidden && getpid() == owner) {
        qc_note("the backend or its driver called exit(), so the run did not finish. Without "
                "--no-fork that is one case's Crash");
        _exit(EXIT_FAILURE);
    }
}

void qc_context_forbid_exit(void) {
    static bool registered;
    if (!registered) {
        registered = atexit(report_exit) == 0 && at_quick_exit(report_exit) == 0;
    }
    exit_forbidden = true;
}

void qc_context_allow_exit(void) {
    exit_forbidden = false;
}
