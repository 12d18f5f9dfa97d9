#include "harness/session/reproducer_run.h"

#include "harness/os/loader.h"
#include "harness/os/process.h"
#include "harness/os/subprocess.h"
#include "util/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The reproducer's exit codes, and its own default. */
enum { NO_FAULT, FAULT };
#define DEFAULT_TIMEOUT 60

/* Ends the text after that line. */
static const char *line_with(char *text, const char *part) {
    char *start = strstr(text, part);
    start = start ? start : text;
    start[strcspn(start, "\n")] = '\0';
    return start;
}

static const char *last_line(char *text) {
    size_t length = strlen(text);
    while (length > 0 && text[length - 1] == '\n') {
        text[--length] = '\0';
    }
    const char *end_of_earlier = strrchr(text, '\n');
    return end_of_earlier ? end_of_earlier + 1 : text;
}

/* A new string that says why it could not be built, or NULL. */
static char *build(const char *folder, const char *program) {
    char *source = qc_format("%s/" QC_REPRODUCER_SOURCE, folder), *output = NULL, *why = NULL;
    const int code = qc_subprocess_run((const char *[]){"sh", "-c", "exec ${CC:-cc} \"$@\"", "sh",
                                                        source, "-o", program, "-lvulkan", NULL},
                                       &output);
    if (code == QC_SUBPROCESS_NOT_FOUND) {
        why = qc_duplicate("The reproducer was not run: there is no C compiler.");
    } else if (code != 0) {
        why =
            qc_format("The reproducer was not run: it does not build here (Debian: libvulkan-dev): "
                      "%.300s",
                      line_with(output, "error"));
    }
    free(output);
    free(source);
    return why;
}

/* `verdict` gets a new string, its last line. */
static int run(const qc_session *session, const qc_target *target, const char *program,
               bool compile_only, char **verdict) {
    const double timeout = session->options->timeout;
    char *seconds = qc_format("%.0f", timeout > 0 ? ceil(fmin(timeout, 1e6)) : DEFAULT_TIMEOUT);
    char *device = qc_format("%u", target->index), *output = NULL;
    qc_loader_choose_driver(target->manifest);
    qc_strings words = {0};
    qc_process_add_launcher(&words);
    qc_strings_add_all(&words, (const char *[]){program, "--timeout", seconds, device,
                                                compile_only ? "--compile-only" : NULL, NULL});
    const int code = qc_subprocess_run(words.items, &output);
    qc_strings_free(&words);
    *verdict = qc_format("%.300s", last_line(output));
    free(output);
    free(device);
    free(seconds);
    return code;
}

qc_reproducer_run qc_reproducer_try(const qc_session *session, const qc_target *target,
                                    const qc_record *failure, const char *folder) {
    char *program = qc_format("%s/repro", folder), *verdict = NULL;
    qc_reproducer_run result = {.sentence = build(folder, program)};
    if (!result.sentence) {
        const bool compile_only = session->options->compile_only;
        const int code = run(session, target, program, compile_only, &verdict);
        result.sentence =
            qc_format(code == FAULT ? "The reproducer shows the fault here: %s"
                                    : "The reproducer does NOT show the fault here: %s",
                      verdict);
        result.compiles = code == NO_FAULT;
        if (code == FAULT && failure->status == QC_STATUS_CRASH && !compile_only) {
            free(verdict);
            result.compiles = run(session, target, program, true, &verdict) == NO_FAULT;
        }
    }
    unlink(program);
    free(verdict);
    free(program);
    return result;
}
