#include "harness/os/orphans.h"

#include "util/memory.h"
#include "util/strings.h"

#include <dirent.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each round reaches one more generation. */
#define MAX_ROUNDS 200

/* A shell's process substitution, such as `2> >(tee log)`, is our child from the start. */
static qc_strings inherited;
static pid_t adopter;

static bool is_our_child(const char *id) {
    char *path = qc_format("/proc/%s/stat", id);
    char line[256] = "";
    FILE *file = fopen(path, "re");
    free(path);
    if (!file) {
        return false;
    }
    /* "ID (NAME) STATE PARENT", where the name may hold anything. */
    const char *name_end = fread(line, 1, sizeof line - 1, file) ? strrchr(line, ')') : NULL;
    (void)fclose(file);
    return name_end && strlen(name_end) > 4 && strtol(name_end + 4, NULL, 10) == adopter;
}

static qc_strings find_children(void) {
    qc_strings children = {0};
    siginfo_t about;
    bool any = waitid(P_ALL, 0, &about, WEXITED | WNOHANG | WNOWAIT) == 0;
    DIR *processes = any ? opendir("/proc") : NULL;
    for (const struct dirent *entry; processes && (entry = readdir(processes));) {
        if (strtol(entry->d_name, NULL, 10) > 0 && is_our_child(entry->d_name) &&
            !qc_strings_has(&inherited, entry->d_name)) {
            qc_strings_add(&children, entry->d_name);
        }
    }
    if (processes) {
        closedir(processes);
    }
    return children;
}

static void kill_orphans(void) {
    for (size_t round = 0, found = 1; found && round < MAX_ROUNDS && getpid() == adopter; round++) {
        qc_strings orphans = find_children();
        found = orphans.count;
        for (size_t i = 0; i < found; i++) {
            pid_t id = (pid_t)strtol(orphans.items[i], NULL, 10);
            kill(id, SIGKILL);
            waitpid(id, NULL, WNOHANG);
        }
        qc_strings_free(&orphans);
        poll(NULL, 0, found ? 2 : 0);
    }
}

void qc_orphans_adopt(void) {
    if (!adopter) {
        adopter = getpid();
        inherited = find_children();
        prctl(PR_SET_CHILD_SUBREAPER, 1);
        (void)atexit(kill_orphans);
    }
}
